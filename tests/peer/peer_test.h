#pragma once

#include "cli/commands.h"
#include "tests/peer/grammar.h"
#include "tests/support/test_server.h"

namespace ordex {

// ordex beside a real OpenSearch at ORDEX_PEER_URL, which scripts/compare starts. ctest leaves
// these tests out.
class PeerTest : public ServerTest {
 protected:
  void SetUp() override {
    const absl::StatusOr<ServerUrl> url = ParseServerUrl(Environment("ORDEX_PEER_URL"));
    ASSERT_TRUE(url.ok()) << "run these with scripts/compare";
    peer_ = std::make_unique<Api>(url->address);
  }
  void TearDown() override {
    for (const std::string& name : created_) peer().Call("DELETE", '/' + name);
  }

  Api& peer() { return *peer_; }

  // `more` is further members of its definition, and `more_fields` of its properties.
  void Create(Api& api, const std::string& name, int shards, std::string_view more = "",
              std::string_view more_fields = "") {
    const Answer created = api.Put(
        '/' + name,
        fmt::format(
            R"({{"settings":{{"number_of_shards":{},"gc_deletes":"1d"}},"mappings":{{"properties":{{{}{}}}}}{}}})",
            shards, grammar_.Expand("<fields>"), more_fields, more));
    ASSERT_EQ(created.status(), 200) << created.body();
    if (&api == &peer()) created_.push_back(name);
  }

  static void Load(Api& api, const std::string& bulk) {
    const Answer loaded = api.Post("/_bulk?refresh", bulk);
    ASSERT_EQ(loaded.At("errors"), "false") << loaded.At("items.index.error.reason");
  }

  std::string Document(std::string_view index, int number) {
    return fmt::format(
        "{{\"index\":{{\"_index\":\"{0}\",\"_id\":\"{1:03}\"}}}}\n{{\"id\":\"{1:03}\"{2}}}\n",
        index, number, grammar_.Expand("<members>"));
  }

  Random random_{1};
  Grammar grammar_{kPeerRules, random_};

 private:
  std::unique_ptr<Api> peer_;
  std::vector<std::string> created_;
};

}  // namespace ordex
