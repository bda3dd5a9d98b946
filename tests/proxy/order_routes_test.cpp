#include <thread>

#include "tests/support/test_server.h"

namespace ordex {
namespace {

constexpr const char* kPath = "/v1/merchants/a/orders/1";

using OrderRoutesTest = ServerTest;

TEST_F(OrderRoutesTest, AnOrderComesBackAsItWasStoredWithItsNumbersDigitForDigit) {
  const std::string order =
      R"({"order_id": 123456789012345678901234567890, "merchant_id": 7, "created_at": "2026-01-01T00:00:00-03:00", "w": 1.50})";
  const std::string path = "/v1/merchants/7/orders/123456789012345678901234567890";
  EXPECT_EQ(api().Put(path, order).status(), 201);
  EXPECT_EQ(api().Get(path).body(), order);
  EXPECT_EQ(api().Call("PATCH", path, R"({"status":"paid"})").At("w"), "1.50");
}

TEST_F(OrderRoutesTest, ThePathSuppliesTheIdsAndMayHoldASlash) {
  const Answer put =
      api().Put("/v1/merchants/a%2Fb/orders/%231%2F2", R"({"created_at":"2026-01-01"})");
  EXPECT_EQ(put.body(), R"({"created_at":"2026-01-01","merchant_id":"a/b","order_id":"#1/2"})");
}

TEST_F(OrderRoutesTest, APatchMergesObjectsReplacesArraysAndRemovesNulls) {
  api().Import(Order("a", "1", 1,
                     R"("tags":["x","y"],"carrier":"sf","receiver":{"city":"A","province":"P"})"));
  const Answer patched =
      api().Call("PATCH", kPath, R"({"tags":["z"],"carrier":null,"receiver":{"city":"B"}})");
  EXPECT_EQ(patched.body() + '\n',
            Order("a", "1", 1, R"("tags":["z"],"receiver":{"city":"B","province":"P"})"));
  EXPECT_EQ(api().Get("/v1/merchants/a/orders?tags=z&missing=carrier").At("total"), "1");
}

TEST_F(OrderRoutesTest, AnOldETagFitsNeitherAChangedOrderNorOneCreatedAgain) {
  const std::string first = api().Put(kPath, Order("a", "1")).Header("ETag");
  const Answer second = api().Call("PATCH", kPath, R"({"status":"paid"})", {{"If-Match", first}});
  EXPECT_EQ(second.status(), 200);
  EXPECT_EQ(api().Call("PATCH", kPath, R"({"status":"lost"})", {{"If-Match", first}}).status(),
            412);
  EXPECT_EQ(api().Call("PUT", kPath, Order("a", "1"), {{"If-None-Match", "*"}}).status(), 412);
  EXPECT_EQ(api().Call("DELETE", kPath, "", {{"If-Match", second.Header("ETag")}}).At("status"),
            "paid");
  EXPECT_EQ(api().Get(kPath).status(), 404);
  EXPECT_EQ(api().Call("DELETE", kPath).status(), 404);
  EXPECT_EQ(api().Call("PATCH", kPath, "{}").status(), 404);
  EXPECT_EQ(api().Put(kPath, Order("a", "1")).status(), 201);
  EXPECT_EQ(api().Call("DELETE", kPath, "", {{"If-Match", first}}).status(), 412);
}

TEST_F(OrderRoutesTest, ABadWriteNamesItsFieldAndChangesNothing) {
  api().Import(Order("a", "1"));
  for (const auto& [patch, field] : std::vector<std::pair<std::string, std::string>>{
           {R"({"merchant_id":"b"})", "merchant_id"},
           {R"({"order_id":"2"})", "order_id"},
           {R"({"merchant_id":null})", "merchant_id"},
           {R"({"merchant_id":["a","b"]})", "merchant_id"},
           {R"({"created_at":null})", "created_at"},
           {R"({"created_at":"01/02/2026"})", "created_at"},
           {R"({"paid_at":1767225600})", "paid_at"},
           {R"({"amount":9.99,"brand_new":1})", "amount"},
           {R"({"rating":3000000000})", "rating"},
           {R"({"receiver":"me"})", "receiver"},
           {R"({"items":[{"price":"x"}]})", "items.price"}}) {
    const Answer answer = api().Call("PATCH", kPath, patch);
    EXPECT_EQ(answer.status(), 400) << patch;
    EXPECT_EQ(answer.At("field"), field) << answer.body();
  }
  EXPECT_EQ(api().Get(kPath).body() + '\n', Order("a", "1"));
  EXPECT_THAT(api().Get("/orders/_mapping").body(), Not(testing::HasSubstr("brand_new")));
}

TEST_F(OrderRoutesTest, ConcurrentPatchesOfDifferentFieldsAllSurvive) {
  api().Import(Order("a", "1"));
  std::vector<std::jthread> writers;
  writers.reserve(4);
  for (int writer = 0; writer < 4; ++writer) {
    writers.emplace_back([&, writer] {
      Api client(server_.address());
      for (int i = 1; i <= 100; ++i)
        EXPECT_EQ(
            client.Call("PATCH", kPath, fmt::format(R"({{"n":{{"w{}":{}}}}})", writer, i)).status(),
            200);
    });
  }
  writers.clear();
  const Answer order = api().Get(kPath);
  for (const char* field : {"n.w0", "n.w1", "n.w2", "n.w3"}) EXPECT_EQ(order.At(field), "100");
  EXPECT_EQ(order.Header("ETag"), "\"401\"");
}

}  // namespace
}  // namespace ordex
