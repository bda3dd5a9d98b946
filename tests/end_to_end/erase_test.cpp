#include "index/segment/segment.h"
#include "tests/support/test_cluster.h"
#include "tests/support/test_server.h"

namespace ordex {
namespace {

using testing::IsEmpty;

// Its name is in so many orders that a dictionary would learn it.
constexpr std::string_view kSecret = "zelophehad";

// Looks at every byte, and inside every packed source, dead or alive.
std::vector<std::string> FilesWithTheSecret(const std::string& folder) {
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::string bytes = ReadFile(entry.path()).value_or("");
    bool has_it = bytes.contains(kSecret);
    if (entry.path().extension() == ".segment" &&
        bytes.ends_with(std::string(kReadSlackBytes, '\0'))) {
      const Segment segment(std::make_shared<std::string_view>(std::string_view(bytes).substr(8)));
      std::string source;
      for (uint32_t row = 0; row < segment.row_count(); ++row) {
        segment.SourceOf(row).Read(source);
        has_it |= source.contains(kSecret);
      }
    }
    if (has_it) found.push_back(entry.path());
  }
  return found;
}

std::string Event(int id, int version, std::string_view buyer) {
  const std::string name(buyer == "b1" ? kSecret : "somebody");
  return fmt::format(
      R"({{"merchant_id":"m{0}","order_id":"{1}","source":"s","version":{2},"set":{{"buyer_id":"{3}","amount":{2},)"
      R"("created_at":"2026-01-0{4}","receiver":{{"name":"{5}","address":"{5} street","city":"X"}}}}}})"
      "\n",
      id % 3, id, version, buyer, 1 + (id % 9), name);
}

TEST(EraseTest, AfterwardsNoSegmentLogBufferOrDictionaryOfAnyCopyHasThePersonalFields) {
  TestCluster cluster;
  cluster.etcd().Start();
  std::vector<TestCluster::Member*> members;
  for (const char* name : {"hot", "hot", "cold"}) members.push_back(&cluster.AddNode(name, "a"));
  for (int i = 0; i < 2; ++i) members.push_back(&cluster.AddProxy());
  Api other(members[3]->address);
  Api proxy(members[4]->address);
  cluster.AddCluster(3, R"({"name":"hot","tier":"hot","shards":2})");
  cluster.AddCluster(3, R"({"name":"cold","tier":"cold","shards":1})");
  proxy.Call("PATCH", "/v1/admin/buffer", R"({"window":"30m"})");

  std::string events;
  for (int id = 0; id < 2000; ++id) events += Event(id, 1, id % 10 == 0 ? "b1" : "b2");
  ASSERT_EQ(proxy.Post("/v1/events", events).At("accepted"), "2000");
  proxy.Post("/_flush");
  proxy.Migrate("/v1/admin/archive", R"({"before":"2026-01-03"})");
  proxy.Call("DELETE", "/v1/merchants/m1/orders/10");
  proxy.Post("/v1/events", Event(20, 2, "b1"));
  ASSERT_EQ(other.Call("POST", "/v1/events", Event(5000, 1, "b1"), {{"Prefer", "respond-async"}})
                .status(),
            202);
  for (size_t i = 0; i < 4; ++i)
    EXPECT_THAT(FilesWithTheSecret(members[i]->data), Not(IsEmpty())) << i;

  const Answer erased = proxy.Post("/v1/admin/erase", R"({"buyer":"b1"})");
  EXPECT_EQ(erased.At("orders"), "200") << erased.body();
  for (const auto* member : members) EXPECT_THAT(FilesWithTheSecret(member->data), IsEmpty());

  proxy.Post("/v1/events", events + Event(0, 3, "b1"));
  EXPECT_THAT(proxy.Get("/v1/export").body(), Not(testing::HasSubstr(std::string(kSecret))));
  const Answer order = proxy.Get("/v1/merchants/m0/orders/0");
  EXPECT_EQ(order.At("amount") + order.At("receiver"), R"(3{"city":"X"})");
  EXPECT_EQ(proxy.Get("/v1/orders?receiver_name=somebody").At("total"), "1800");

  members[1]->Kill();
  proxy.Post("/v1/events", Event(1, 9, "b2"));
  EXPECT_THAT(proxy.Post("/v1/admin/erase", R"({"buyer":"b2"})"), IsRefused(503, members[1]->name));
}

TEST_F(ServerTest, AnErasureInServeLeavesNothingInTheDataFolder) {
  api().Call("POST", "/v1/events", Event(0, 1, "b1") + Event(1, 1, "b2"),
             {{"Prefer", "respond-async"}});
  api().Post("/v1/admin/buffer/flush");
  api().Call("DELETE", "/v1/merchants/m1/orders/1");
  const Answer failed = api().Migrate(
      "/v1/admin/indexes/orders/reindex",
      R"({"mapping":{"properties":{"receiver":{"properties":{"name":{"type":"long"}}}}}})");
  EXPECT_THAT(failed.At("problem"), testing::HasSubstr("receiver.name"));
  EXPECT_EQ(api().Post("/v1/admin/erase", R"({"buyer":["b1"]})").At("orders"), "1");
  EXPECT_THAT(FilesWithTheSecret(server_.options().data), IsEmpty());
}

}  // namespace
}  // namespace ordex
