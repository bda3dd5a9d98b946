#include <atomic>
#include <thread>

#include "tests/support/test_server.h"

namespace ordex {
namespace {

class AliasesTest : public ServerTest {
 protected:
  void Create(const std::string& name, std::string_view amount_type = "long") {
    const Answer created = api().Put(
        '/' + name, fmt::format(R"({{"mappings":{{"properties":{{"merchant_id":{{"type":"keyword"}},
        "order_id":{{"type":"keyword"}},"created_at":{{"type":"date"}},"amount":{{"type":"{}"}}}}}}}})",
                                amount_type));
    ASSERT_EQ(created.status(), 200) << created.body();
  }
  Answer PointOrdersAt(std::string_view index) {
    return api().Post(
        "/_aliases",
        fmt::format(
            R"({{"actions":[{{"remove":{{"index":"*","alias":"orders"}}}},{{"add":{{"index":"{}","alias":"orders"}}}}]}})",
            index));
  }
};

TEST_F(AliasesTest, NoReadOrWriteFailsOrIsLostWhileTheAliasOrdersIsSwapped) {
  Create("blue");
  Create("green");
  ASSERT_EQ(PointOrdersAt("blue").status(), 200);
  std::atomic<int> written = 0;
  std::jthread client([&](const std::stop_token& stop) {
    Api own(server_.address());
    for (; !stop.stop_requested(); ++written) {
      const std::string id = std::to_string(written);
      EXPECT_EQ(own.Put("/v1/merchants/a/orders/" + id, Order("a", id)).status(), 201);
      EXPECT_EQ(own.Get("/v1/merchants/a/orders").status(), 200);
    }
  });
  for (int swap = 0; swap < 20 || written < 50; ++swap)
    EXPECT_EQ(PointOrdersAt(swap % 2 == 0 ? "green" : "blue").status(), 200);
  client = {};
  server_.Restart();
  EXPECT_EQ(api().Get("/blue,green/_count").At("count"), std::to_string(written));
  EXPECT_EQ(api().Get("/_alias/orders").root().size, 1);
  for (const char* target : {"/v1/merchants/a/orders/1", "/orders/_doc/1"})
    EXPECT_THAT(api().Put(target, Order("a", "2")), IsRefused(400, "order_id"));
  EXPECT_EQ(api().Post("/orders/_doc", Order("a", "x")).At("_id"), "x");
}

TEST_F(AliasesTest, AnAliasOfSeveralIndexesIsSearchedAsOneAndWrittenToOnlyByItsWriteIndex) {
  Create("y2025");
  Create("y2026", "double");
  api().Put("/y2025/_doc/1", Order("a", "1", 1, R"("amount":3,"old":true)"));
  api().Put("/y2025/_doc/2", Order("a", "2", 2, R"("amount":1)"));
  api().Put("/y*/_alias/orders");
  EXPECT_THAT(api().Put("/orders/_doc/3", Order("a", "3")), IsRefused(400, "no write index"));
  api().Put("/y2026/_alias/orders", R"({"is_write_index":true})");
  EXPECT_EQ(api().Put("/orders/_doc/3", Order("a", "3", 3, R"("amount":2.5)")).At("_index"),
            "y2026");
  EXPECT_THAT(api().Get("/orders/_doc/3"), IsRefused(400, "several indexes"));
  EXPECT_THAT(api().Get("/v1/orders"), IsRefused(409, "several indexes"));

  const Answer found = api().Post(
      "/orders/_search",
      R"({"sort":"amount","from":1,"aggs":{"old":{"terms":{"field":"old"}},"new":{"top_hits":{"size":2}}}})");
  EXPECT_EQ(found.At("hits.hits._index"), "y2026,y2025") << found.body();
  EXPECT_EQ(found.At("aggregations.old.buckets.key_as_string"), "true");
  EXPECT_EQ(found.At("aggregations.new.hits.hits._id"), "3,2");
  EXPECT_THAT(api().Post("/orders/_search", R"({"aggs":{"x":{"sum":{"field":"amount"}}}})"),
              IsRefused(400, "different types"));
  EXPECT_EQ(api().Get("/y*,-y2025/_count").At("count"), "1");
  EXPECT_EQ(api()
                .Post("/orders/_search", R"({"aggs":{"x":{"terms":{"field":"_index"}}}})")
                .At("aggregations.x.buckets.doc_count"),
            "2,1");
  EXPECT_THAT(api().Get("/orders/_count?q=_index:y2*"), IsRefused(400, "metadata field"));
  EXPECT_EQ(api()
                .Post("/orders/_delete_by_query",
                      R"({"query":{"bool":{"must_not":{"term":{"_index":"y2025"}}}}})")
                .At("deleted"),
            "1");
}

TEST_F(AliasesTest, TheListComparesWholeValuesWhereAFieldWasGuessedToBeText) {
  Create("orders");
  api().Import(Order("a", "1", 1, R"("status":"paid")") +
               Order("a", "2", 2, R"("status":"not paid")"));
  const Answer list = api().Get("/v1/orders?status=paid&counts=status");
  EXPECT_EQ(list.At("orders.order_id"), "1");
  EXPECT_EQ(list["counts"]["status"].raw, R"({"not paid":1,"paid":1})");
  EXPECT_EQ(api()
                .Post("/orders/_search?q=a", R"({"fields":["merch*"]})")
                .At("hits.hits.fields.merchant_id"),
            "a,a");
  EXPECT_EQ(api().Get("/orders/_search?from=20000").status(), 400);
  api().Put("/orders/_settings", R"({"max_result_window":50000})");
  EXPECT_EQ(api().Get("/orders/_search?from=20000").status(), 200);
}

TEST_F(AliasesTest, AFailedChangeOfAliasesChangesNothing) {
  Create("blue");
  PointOrdersAt("blue");
  EXPECT_EQ(PointOrdersAt("missing").status(), 404);
  EXPECT_THAT(api().Put("/blue/_alias/mine", R"({"filter":{"term":{"merchant_id":"a"}}})"),
              IsRefused(400, "filter"));
  EXPECT_THAT(api().Put("/blue/_alias/blue"), IsRefused(400, "name of an index"));
  EXPECT_THAT(api().Put("/orders"), IsRefused(400, "name of an alias"));
  EXPECT_THAT(api().Call("DELETE", "/orders"), IsRefused(400, "is an alias"));
  EXPECT_THAT(api().Call("DELETE", "/other,"), IsRefused(404, "other"));
  EXPECT_THAT(api().Call("DELETE", "/blue,"), IsRefused(400, "empty name"));
  EXPECT_EQ(api().Get("/_alias").body(), R"({"blue":{"aliases":{"orders":{}}}})");
  api().Call("DELETE", "/blue");
  EXPECT_EQ(api().Get("/_alias/orders").status(), 404);
}

TEST_F(AliasesTest, APatternPassesOverTheIndexesThatAreNotAKeysToSee) {
  api().Import(Order("a", "1") + Order("b", "2"));
  api().Put("/salaries/_doc/1", R"({"amount":1})");
  Api merchant(server_.address(), api().CreateKey(R"({"merchants":["a"]})"));
  EXPECT_EQ(api().Get("/_count").At("count"), "3");
  EXPECT_EQ(merchant.Get("/_count").At("count"), "1");
  EXPECT_THAT(merchant.Get("/_all").body(), Not(testing::HasSubstr("salaries")));
  EXPECT_EQ(merchant.Get("/orders,salaries/_count").status(), 403);
}

TEST_F(AliasesTest, AMappingGrowsInPlaceAndAMergeDropsWhatWasReplaced) {
  Create("blue");
  EXPECT_EQ(api().Put("/blue/_mapping", R"({"properties":{"code":{"type":"keyword"}}})").status(),
            200);
  EXPECT_THAT(api().Put("/blue/_mapping", R"({"properties":{"code":{"type":"long"}}})"),
              IsRefused(400, "reindex"));
  EXPECT_THAT(api().Put("/blue/_settings", R"({"index":{"personal_fields":[]}})"),
              IsRefused(400, "reindex"));
  api().Put("/blue/_settings", R"({"index":{"refresh_interval":-1}})");
  EXPECT_EQ(api().Get("/blue/_settings").At("blue.settings.index.refresh_interval"), "-1");
  for (int i = 0; i < 21; ++i) {
    api().Put("/blue/_doc/" + std::to_string(i % 20), Order("a", "1", 1, R"("code":"A B")"));
    if (i == 19) api().Post("/_flush");
  }
  EXPECT_EQ(api().Get("/_cat/indices?h=index,docs.count,docs.deleted").body(), "blue 20 1\n");
  api().Post("/blue/_forcemerge?max_num_segments=1");
  EXPECT_EQ(api().Get("/_cat/indices/b*?format=json&h=docs.deleted").body(),
            R"([{"docs.deleted":"0"}])");
  EXPECT_EQ(api().Post("/blue/_count", R"({"query":{"term":{"code":"A B"}}})").At("count"), "20");
  EXPECT_EQ(api().Get("/_cluster/health/blue?wait_for_status=green").At("status"), "green");
  EXPECT_EQ(api().Get("/_cluster/health/none?timeout=1ms").status(), 408);
}

}  // namespace
}  // namespace ordex
