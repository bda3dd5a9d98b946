#include <filesystem>

#include "tests/support/process.h"
#include "tests/support/test_server.h"

namespace ordex {
namespace {

using testing::HasSubstr;

class RecoveryTest : public ServerTest {
 protected:
  std::vector<std::string> Files(std::string_view extension) {
    std::vector<std::string> paths;
    std::error_code vanished;
    for (std::filesystem::recursive_directory_iterator at(server_.options().data, vanished), end;
         at != end; at.increment(vanished)) {
      if (at->path().extension() == extension) paths.push_back(at->path());
    }
    return paths;
  }

  std::string WhyItCannotStart() {
    return std::string(MessageOf(Standalone::Start(server_.options()).status()));
  }
};

TEST_F(RecoveryTest, ADamagedSegmentIsReportedAndNeverServedAndLosesNothingOnceRestored) {
  api().Import(Order("a", "1"));
  ASSERT_EQ(api().Post("/_flush").status(), 200);
  api().Import(Order("a", "2"));
  server_.Stop();
  const std::string path = Files(".segment").at(0);
  const std::string good = *ReadFile(path);
  std::string flipped = good;
  flipped[20] ^= 1;
  for (const std::string& bad : {flipped, good.substr(0, good.size() / 2), std::string()}) {
    ASSERT_TRUE(WriteFileDurably(path, bad).ok());
    server_.Restart();
    EXPECT_THAT(api().Get("/v1/merchants/a/orders"), IsRefused(500, path));
    EXPECT_THAT(api().Get("/orders/_count"), IsRefused(500, "damaged"));
    EXPECT_THAT(api().Put("/v1/merchants/a/orders/3", Order("a", "3")), IsRefused(500, "damaged"));
    EXPECT_LT(api().Put("/notes/_doc/1?routing=a", "{}").status(), 300);
    EXPECT_EQ(api().Post("/_flush").status(), 200);
    server_.Stop();
  }
  ASSERT_TRUE(WriteFileDurably(path, good).ok());
  server_.Restart();
  EXPECT_EQ(api().Get("/v1/merchants/a/orders").At("orders.order_id"), "2,1");
}

TEST_F(RecoveryTest, ATornLastLogRecordIsDroppedButDamageBeforeItIsReported) {
  for (const char* id : {"1", "2", "3"}) api().Import(Order("a", id));
  server_.Stop();
  const std::string path = Files(".log").at(0);
  std::string log = *ReadFile(path);
  std::string flipped = log;
  flipped[log.find(R"("order_id":"1")")] ^= 1;
  ASSERT_TRUE(WriteFileDurably(path, flipped).ok());
  EXPECT_THAT(WhyItCannotStart(), HasSubstr("Corruption"));
  ASSERT_TRUE(WriteFileDurably(path, log.substr(0, log.size() - 10)).ok());
  server_.Restart();
  EXPECT_EQ(api().Get("/v1/merchants/a/orders").At("orders.order_id"), "2,1");
}

TEST_F(RecoveryTest, AFolderThatIsNewerOrHasLostItsLogIsRefusedWithItsSegmentsIntact) {
  api().Import(Order("a", "1"));
  ASSERT_EQ(api().Post("/_flush").status(), 200);
  server_.Stop();
  Discard(server_.options().data + "/log");
  EXPECT_THAT(WhyItCannotStart(), HasSubstr("does not exist"));
  ASSERT_TRUE(WriteFileDurably(server_.options().data + "/FORMAT", "ordex serve format 2\n").ok());
  EXPECT_THAT(WhyItCannotStart(), HasSubstr("format 2"));
  EXPECT_EQ(Files(".segment").size(), 1);
}

TEST_F(RecoveryTest, MergesLeaveFewFilesAndADeletedIndexLeavesNone) {
  for (int i = 0; i < 16; ++i) {
    api().Import(Order("a", std::to_string(i % 8)));
    ASSERT_EQ(api().Post("/_flush").status(), 200);
  }
  EXPECT_TRUE(Eventually([&] { return Files(".segment").size() <= 3; }));
  EXPECT_EQ(api().Get("/orders/_count").At("count"), "8");
  ASSERT_EQ(api().Call("DELETE", "/orders").status(), 200);
  EXPECT_TRUE(Eventually([&] { return Files(".segment").empty(); }));
}

TEST_F(RecoveryTest, ARequestLargerThanOneGroupCommitIsAppliedWholeAndInOrder) {
  std::string lines;
  for (int i = 0; i < 300; ++i)
    lines += Order("a", std::to_string(i % 100), 1,
                   fmt::format(R"("amount":{},"items":{{"title":"{:-<99999}"}})", i, ""));
  api().Import(lines);
  server_.Restart();
  EXPECT_EQ(api().Get("/v1/merchants/a/orders?amount_min=200&limit=0").At("total"), "100");
}

}  // namespace
}  // namespace ordex
