#include "tests/support/feed_consumer.h"
#include "tests/support/move_test.h"

namespace ordex {
namespace {

using testing::HasSubstr;
using OpenApiTest = MoveTest;

TEST_F(OpenApiTest, ABatchHasAResultOrAnErrorForEachEntryInItsPlace) {
  Run(ArchiveBefore(3));
  Api client(server_.address(), api().CreateKey(R"({"merchants":["a"]})"));
  const Answer got =
      client.Post("/v1/batch/get",
                  R"({"orders":[{"merchant_id":"a","order_id":9},{"merchant_id":"b","order_id":"1"},
      {"merchant_id":"a","order_id":"0"},{"merchant_id":"a","order_id":"1"},{"order_id":"1"},{"merchant_id":"a","order_id":"9"}]})");
  EXPECT_EQ(got.At("results.order.order_id"), "9,1,9");
  EXPECT_EQ(got.At("results.error.status"), "403,404,400");
  const Answer found = client.Post(
      "/v1/batch/search", R"({"searches":[{"merchant_id":"a","order_id":["1","8"],"cursor":null},
      {"merchant_id":"a","phone":"1"},{"merchant_id":"a","limit":2,"page":4},{"merchant_id":"a","status":[]}]})");
  EXPECT_EQ(found.At("results.orders.order_id"), "8,1,3,2");
  EXPECT_EQ(found.At("results.error.field"), "phone,status");

  std::string many = R"({"searches":[{})";
  for (int i = 0; i < 100; ++i) many += ",{}";
  EXPECT_THAT(client.Post("/v1/batch/search", many + "]}"),
              IsRefused(400, "the most allowed is 100"));
}

TEST_F(OpenApiTest, TheFeedGivesTheLatestStateOnceAndATokenFitsOnlyItsOwnMerchants) {
  const std::string token = api().Get("/v1/merchants/a/changes").At("next");
  Patch("1", R"({"amount":1})");
  api().Call("DELETE", "/v1/merchants/a/orders/2");
  Patch("1", R"({"amount":2})");
  Restart();
  const Answer page = api().Get("/v1/merchants/a/changes?after=" + token);
  EXPECT_EQ(page.At("changes.order_id") + " " + page.At("changes.deleted") + " " +
                page.At("changes.order.amount"),
            "2,1 true,false 2");
  EXPECT_EQ(api().Get("/v1/merchants/a/changes?after=" + page.At("next"))["changes"].size, 0);
  EXPECT_THAT(api().Get("/v1/merchants/b/changes?after=" + token),
              IsRefused(400, "other merchants"));
  EXPECT_THAT(api().Get("/v1/merchants/a/changes?after=" + token.substr(0, token.size() - 4)),
              IsRefused(400, "not a token"));
}

TEST_F(OpenApiTest, AChangeThatWasStagedBehindAConsumersBackStillArrivesAndAMoveIsNoDelete) {
  Run(ArchiveBefore(2));
  FeedConsumer consumer("/v1/merchants/a");
  consumer.Export(api());
  Patch("1", R"({"amount":1})");
  consumer.ExpectToCatchUp(api());
  driver_->Start(ArchiveBefore(5));
  driver_->RunUntil(Phase::kReplaying);
  Patch("9", R"({"amount":9})");
  Patch("2", R"({"amount":2})");
  driver_->Step();
  api().Post("/v1/admin/migrations/2/pause");

  Patch("1", R"({"amount":3})");
  FeedConsumer latecomer("/v1/merchants/a");
  latecomer.Export(api());
  // It gets the 9 from hot, and the 1 from cold, which takes it past the staged 2.
  consumer.Poll(api(), 2);
  Patch("3", R"({"amount":4})");
  api().Post("/v1/admin/migrations/2/resume");
  driver_->Finish();
  consumer.ExpectToCatchUp(api());
  latecomer.ExpectToCatchUp(api());
}

TEST_F(OpenApiTest, CsvKeepsTheColumnsOfItemsInLineAndCodesAsText) {
  api().Import(Order(
      "c", "1", 1,
      R"-("status":"MAR1","channel":"50%","carrier":"(12)","currency":"TRUE","order_type":"＝1",)-"
      R"("items":[{"title":"a","price":1},{"title":"b | c","quantity":2},{"price":3,"quantity":[4,5]}])"));
  EXPECT_THAT(api()
                  .Get("/v1/merchants/c/"
                       "export?format=csv&fields=status,channel,carrier,currency,order_type,items."
                       "title,items.price,items.quantity")
                  .body(),
              testing::EndsWith("\n\"\tMAR1\",\"\t50%\",\"\t(12)\",\"\tTRUE\",\"'＝1\",a | b \\| "
                                "c,1 |  | 3,\" | 2 | 4, 5\"\r\n"));
}

TEST_F(OpenApiTest, CsvOpensInASpreadsheetWithItsTextStillText) {
  api().Import(Order(
      "c", "1234567890123456789", 1,
      R"("status":"=1+1","amount":-5,"tracking_no":"0012","channel":" @x","buyer_id":1234567890123456789,)"
      R"("items":[{"title":"龙井, \"绿茶\""},{"title":"two\nlines"}])"));
  const Answer csv = api().Get(
      "/v1/merchants/c/"
      "export?format=csv&fields=order_id,status,amount,tracking_no,channel,buyer_id,items.title,="
      "x");
  EXPECT_EQ(
      csv.body(),
      "\xEF\xBB\xBForder_id,status,amount,tracking_no,channel,buyer_id,items.title,\"'=x\"\r\n"
      "\"\t1234567890123456789\",\"'=1+1\",-5,\"\t0012\",\"' "
      "@x\",\"\t1234567890123456789\",\"龙井, \"\"绿茶\"\" | two\nlines\",\r\n");
  EXPECT_THAT(api().Get("/v1/merchants/nobody/export?format=csv").body(),
              HasSubstr("order_id,merchant_id,"));
  EXPECT_EQ(api().Get("/v1/export?created_from=2026-01-09&fields=order_id").body(),
            "{\"order_id\":\"9\"}\n");
  EXPECT_THAT(api().Get("/v1/export?limit=5"), IsRefused(400, "every match"));
}

}  // namespace
}  // namespace ordex
