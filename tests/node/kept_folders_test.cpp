#include "base/text.h"
#include "tests/support/command_test.h"

// tests/kept_folders/make says what these folders have.
namespace ordex {
namespace {

class KeptFolderTest : public CommandTest, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    Process tar({"tar", "-C", folder_ / "", "-xf",
                 fmt::format(ORDEX_TESTS "/kept_folders/{}.tar.gz", GetParam())});
    ASSERT_EQ(tar.Wait(), 0) << tar.output();
  }

  // `amount` is that of the order that events have written.
  void ExpectTheSameAnswers(std::string_view amount) {
    const std::string answers = *ReadFile(folder_ / "answers");
    api().Post("/v1/events",
               R"({"merchant_id":"e","order_id":"1","source":"s","version":4,"set":{"amount":4}})");
    EXPECT_EQ(api().Get("/v1/merchants/e/orders/1").At("amount"), amount);
    for (const std::string_view line : Split(Trim(answers), '\n')) {
      const std::vector<std::string_view> parts = Split(line, '\t');
      EXPECT_TRUE(api().Get(std::string(parts[0])).body() == parts[1]) << parts[0];
    }
    const Answer key(HttpResponse{{{}, *ReadFile(folder_ / "key.json")}});
    EXPECT_EQ(Api(server_.address(), key.At("key")).Get("/v1/orders").At("total"),
              api().Get("/v1/merchants/shop-1/orders").At("total"));
    EXPECT_EQ(api().Get("/v1/admin/views").At("views.name"), "by_status");
    EXPECT_EQ(api().Get("/orders/_count").At("count"), "300");
    Run({"admin", "check"});
  }
};

TEST_P(KeptFolderTest, ItsDataOpensWhole) {
  server_.Stop();
  Discard(server_.options().data);
  std::filesystem::rename(folder_ / "data", server_.options().data);
  server_.Restart();
  ASSERT_EQ(api().Post("/v1/admin/buffer/flush").status(), 200);
  ExpectTheSameAnswers("6");
}

TEST_P(KeptFolderTest, ItsBackupRestoresWhole) {
  Run({"admin", "restore", folder_ / "backups"});
  ExpectTheSameAnswers("5");
}

TEST_P(KeptFolderTest, MarkedAsNewerBothAreRefusedUntouched) {
  const auto fingerprint = [this] {
    Process sums({"sh", "-c", R"(find "$0" -type f -printf '%p %s %T@\n' | sort)", folder_ / ""});
    EXPECT_EQ(sums.Wait(), 0);
    return sums.output();
  };
  const std::string data =
      std::filesystem::path(folder_.Write("data/FORMAT", "ordex serve format 99\n")).parent_path();
  const std::string backups =
      std::filesystem::path(folder_.Write("backups/FORMAT", "ordex backup format 99\n"))
          .parent_path();
  const std::string before = fingerprint();
  EXPECT_THAT(Run({"serve", "--data", data, "--listen", "127.0.0.1:0"}, 1),
              testing::HasSubstr("format 99"));
  for (const char* command : {"backup", "restore"})
    EXPECT_THAT(Run({"admin", command, backups}, 1), testing::HasSubstr("format 99"));
  EXPECT_EQ(fingerprint(), before);
}

INSTANTIATE_TEST_SUITE_P(Formats, KeptFolderTest, testing::Values("format_1"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace ordex
