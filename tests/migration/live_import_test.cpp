#include "tests/support/live_import.h"

#include <csignal>

#include "migration/field_renames.h"
#include "tests/support/test_server.h"

// The source here is an ordex with one shard, which speaks the protocol too. tests/peer has the
// same with OpenSearch.
namespace ordex {
namespace {

using testing::HasSubstr;

std::string Renamed(const std::vector<std::string>& rules, std::string_view document) {
  JsonDocument json;
  const absl::StatusOr<std::string> renamed =
      FieldRenames::Parse(rules)->Apply(**json.Parse(document));
  return renamed.ok() ? *renamed : std::string(MessageOf(renamed.status()));
}

TEST(FieldRenamesTest, FieldsMoveWithWhatIsInsideThemAndKeepTheirDigits) {
  EXPECT_EQ(
      Renamed(
          {"merchant_id=shop.id", "receiver.name=name"},
          R"({"shop":{"id":12345678901234567890,"x":1.50},"name":"A","receiver":{"city":"B"}})"),
      R"({"merchant_id":12345678901234567890,"shop":{"x":1.50},"receiver":{"name":"A","city":"B"}})");
  EXPECT_EQ(Renamed({"items=lines", "items.sku_id=lines.sku"}, R"({"lines":[{"sku":1,"n":2},{}]})"),
            R"({"items":[{"sku_id":1,"n":2},{}]})");
  EXPECT_EQ(Renamed({"a=b", "b=a"}, R"({"a":1,"b":2})"), R"({"b":1,"a":2})");
  EXPECT_THAT(Renamed({"sku=lines.sku"}, R"({"lines":[{"sku":1}]})"), HasSubstr("inside a list"));
  EXPECT_THAT(Renamed({"a=b"}, R"({"a":1,"b":2})"), HasSubstr("two values"));
}

class LiveImportTest : public ServerTest {
 protected:
  LiveImportTest() {
    std::string bulk;
    for (int i = 0; i < 2500; ++i)
      bulk += fmt::format("{{\"index\":{{\"_id\":\"x{}\"}}}}\n{}\n", i, OldOrder(i));
    EXPECT_EQ(old().Post("/old/_bulk", bulk).At("errors"), "false");
    old().Put("/old/_alias/current");
  }

  static std::string OldOrder(int number, int shop = 1) {
    return fmt::format(R"({{"shop":{},"no":{},"at":"2026-01-01T00:00:00Z"}})", shop, number);
  }
  Api& old() { return source_.api(); }
  std::unique_ptr<Process> Start(std::vector<std::string> flags = {}) {
    flags.insert(flags.end(), {"--index", "orders", "--map", "merchant_id=shop", "--map",
                               "order_id=no", "--map", "created_at=at"});
    return StartImport(server_.address(), source_.address().ToString() + "/current",
                       state_ / "state", flags);
  }
  std::string Run(int exit_code) {
    const std::unique_ptr<Process> import = Start();
    EXPECT_EQ(import->Wait(), exit_code) << import->output();
    return import->output();
  }
  std::string Total(std::string_view merchant) {
    return api().Get(fmt::format("/v1/merchants/{}/orders", merchant)).At("total");
  }

  TestServer source_{{}, 1};
  TempFolder state_;
};

TEST_F(LiveImportTest, ASecondRunCopiesOnlyWhatChangedAndDeletesOnlyWhatItCopied) {
  EXPECT_THAT(Run(0), HasSubstr("Stored 2500 and deleted 0"));
  api().Put("/v1/merchants/1/orders/own", Order("1", "own"));
  old().Call("DELETE", "/old/_doc/x1");
  old().Put("/old/_doc/x2", OldOrder(2, 7));
  EXPECT_THAT(Run(0), HasSubstr("Stored 1 and deleted 2"));
  EXPECT_EQ(Total("1"), "2499");
  EXPECT_EQ(Total("7"), "1");
  EXPECT_EQ(api().Get("/v1/merchants/1/orders/own").status(), 200);

  old().Call("DELETE", "/old");
  EXPECT_THAT(Run(1), HasSubstr("no such index"));
  EXPECT_EQ(Total("1"), "2499");
}

TEST_F(LiveImportTest, TheCheckNamesEveryDocumentThatHasNoEqualCopy) {
  old().Put("/old/_doc/no-shop", R"({"no":9000})");
  old().Put("/old/_doc/twin", OldOrder(5));
  EXPECT_THAT(Run(1),
              AllOf(HasSubstr("old/no-shop: merchant_id"), HasSubstr("old/x5: another document"),
                    HasSubstr("2502 documents, 2500 have")));
  old().Put("/old/_doc/no-shop", OldOrder(9000));
  old().Call("DELETE", "/old/_doc/twin");
  Run(0);
  EXPECT_EQ(Total("1"), "2501");

  api().Call("PATCH", "/v1/merchants/1/orders/7", R"({"status":"paid"})");
  EXPECT_THAT(Run(1), HasSubstr("old/7: its copy has been changed"));
  EXPECT_EQ(api().Get("/v1/merchants/1/orders/7").At("status"), "paid");
}

TEST_F(LiveImportTest, FollowingGoesWithAnAliasAndSaysWhatTheOldIndexLeft) {
  const std::unique_ptr<Process> import = Start({"--follow"});
  ASSERT_TRUE(Eventually([&] { return import->output().contains("Following"); }))
      << import->output();
  old().Put("/new/_doc/x1", OldOrder(1));
  old().Put("/new/_doc/more", OldOrder(9000));
  old().Post(
      "/_aliases",
      R"({"actions":[{"remove":{"index":"old","alias":"current"}},{"add":{"index":"new","alias":"current"}}]})");
  import->Signal(SIGTERM);
  EXPECT_EQ(import->Wait(), 1);
  EXPECT_THAT(import->output(),
              HasSubstr("2 documents, 2 have an equal copy; 2499 copies are left over"));
  EXPECT_EQ(Total("1"), "2501");
}

TEST_F(LiveImportTest, FollowingTakesChangesAndDeletesUntilItIsStopped) {
  const std::unique_ptr<Process> import = Start({"--follow"});
  ASSERT_TRUE(Eventually([&] { return import->output().contains("Following"); }))
      << import->output();
  old().Put("/old/_doc/new", OldOrder(9000, 2));
  old().Call("DELETE", "/old/_doc/x1");
  EXPECT_TRUE(Eventually([&] { return Total("2") == "1" && Total("1") == "2499"; }));
  old().Call("DELETE", "/old/_doc/x2");
  import->Signal(SIGTERM);
  EXPECT_EQ(import->Wait(), 0) << import->output();
  EXPECT_EQ(Total("1"), "2498");
}

}  // namespace
}  // namespace ordex
