#include <csignal>

#include "tests/peer/peer_test.h"
#include "tests/support/live_import.h"

namespace ordex {
namespace {

using PeerImportTest = PeerTest;

TEST_F(PeerImportTest, AnImportThatIsKilledAndThenFollowsEndsEqualToItsSource) {
  constexpr int kDocuments = 6000;
  Create(peer(), "live", 3);
  std::string bulk;
  for (int i = 0; i < kDocuments; ++i) bulk += Document("live", i);
  Load(peer(), bulk);
  const TempFolder state;
  const std::string from = Environment("ORDEX_PEER_URL") + "/live";
  std::unique_ptr<Process> import = StartImport(server_.address(), from, state / "state");
  ASSERT_TRUE(Eventually([&] { return api().Get("/live/_count").At("count").size() > 2; }))
      << import->output();
  import->Signal(SIGKILL);
  import->Wait();

  import = StartImport(server_.address(), from, state / "state", {"--follow"});
  ASSERT_TRUE(Eventually([&] { return import->output().contains("Following"); }))
      << import->output();
  for (int round = 0; round < 20; ++round) {
    bulk = fmt::format("{{\"delete\":{{\"_index\":\"live\",\"_id\":\"{:03}\"}}}}\n", 5000 + round);
    for (int i = 0; i < 50; ++i)
      bulk += Document("live", static_cast<int>(random_.Below(5000)) + (i == 0 ? kDocuments : 0));
    Load(peer(), bulk);
  }
  EXPECT_TRUE(
      Eventually([&] { return DocumentsOf(api(), "live") == DocumentsOf(peer(), "live"); }));
  import->Signal(SIGINT);
  EXPECT_EQ(import->Wait(), 0) << import->output();
  EXPECT_THAT(import->output(), testing::HasSubstr("deleted 20."));
  EXPECT_EQ(api().Get("/live/_mapping").At("live.mappings.properties.items.type"), "nested");
}

}  // namespace
}  // namespace ordex
