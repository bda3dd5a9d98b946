#include <array>
#include <cmath>

#include "tests/support/dsl_test.h"
#include "tests/support/test_cluster.h"

namespace ordex {
namespace {

using testing::HasSubstr;

TEST_F(DslTest, EachKindOfQueryFindsItsOrders) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"regexp":{"status":"p.i+d"}})", "1,2"},
      {R"({"term":{"status":"none"}})", "3"},
      {R"({"fuzzy":{"note":"teapto"}})", "1,2"},
      {R"({"match_phrase":{"note":{"query":"red teapot","slop":1}}})", "1,2"},
      {R"({"match_phrase_prefix":{"note":"red te"}})", "1"},
      {R"({"multi_match":{"query":"ann cup","fields":["note","every*"]}})", "1,3"},
      {R"({"range":{"paid":{"gte":"01/04/2026||-1M/M"}}})", "1"},
      {R"({"range":{"created_at":{"gt":"2026.01.02 23","format":"yyyy.MM.dd HH"}}})", "3"},
      {R"({"nested":{"path":"items","query":{"bool":{"must":[{"term":{"items.sku":"x"}},{"term":{"items.count":5}}]}}}})",
       "2"},
      {R"({"term":{"items.sku":"x"}})", ""},
      {R"({"query_string":{"query":"status:paid AND NOT amount:[30 TO *]"}})", "1"},
      {R"({"query_string":{"query":"note:(\"green cup\" OR ir*) amount:<=10"}})", "1,2,3"},
      {R"({"query_string":{"query":"red lid","default_operator":"and"}})", "2"},
  };
  for (const auto& [query, ids] : cases) EXPECT_EQ(Ids(query), ids) << query;
  EXPECT_EQ(api().Get("/orders/_count?q=amount:25").At("count"), "1");
}

TEST_F(DslTest, APhraseMayRepeatAWord) {
  api().Import(Order("a", "4", 4, R"("note":"tea and tea teapot")"));
  EXPECT_EQ(Ids(R"({"match_phrase_prefix":{"note":"tea te"}})"), "4");
  EXPECT_EQ(Ids(R"({"match_phrase":{"note":{"query":"tea tea","slop":1}}})"), "4");
  EXPECT_EQ(Ids(R"({"match_phrase":{"note":{"query":"teapot teapot","slop":9}}})"), "");
}

TEST_F(DslTest, WhatCannotBeDoneIsRefusedByName) {
  EXPECT_THAT(Find(R"({"term":{"place":1}})"), IsRefused(400, "geo_point"));
  EXPECT_THAT(Find(R"({"nested":{"path":"note","query":{"match_all":{}}}})"),
              IsRefused(400, "not a nested field"));
  EXPECT_THAT(Find(R"({"query_string":{"query":"a AND (b"}})"), IsRefused(400, "ends too soon"));
  EXPECT_THAT(Find(R"({"query_string":{"query":")" + std::string(100'000, '(') + R"("}})"),
              IsRefused(400, "levels deep"));
  EXPECT_THAT(api().Put("/orders/_doc/4", Order("a", "4", 1, R"("surprise":1)")),
              IsRefused(400, "surprise"));
}

TEST_F(DslTest, ScoresAreBm25OverTheKeysOwnOrders) {
  const std::string search = R"({"query":{"match":{"note":"teapot"}}})";
  Api merchant(server_.address(), api().CreateKey(R"({"merchants":["a"]})"));
  const Answer before = merchant.Post("/orders/_search", search);
  EXPECT_EQ(before.At("hits.hits._id"), "1,2");
  // Two of three notes have the word. The first has two words, and the three have eleven.
  EXPECT_NEAR(std::stod(before.At("hits.max_score")),
              std::log(1.6) / (1 + (1.2 * (0.25 + (0.75 * 2 * 3 / 11)))), 1e-6);
  api().Import(Order("b", "9", 1, R"("note":"teapot")"));
  EXPECT_EQ(merchant.Post("/orders/_search", search).At("hits.hits._score"),
            before.At("hits.hits._score"));
  EXPECT_EQ(
      Find(
          R"({"bool":{"should":[{"term":{"amount":{"value":10,"boost":3}}},{"term":{"status":"paid"}}]}})")
          .At("hits.hits._score"),
      "4.0,1.0");
}

TEST_F(DslTest, PatternsOfFieldsAndCopiesNeverReachPersonalValuesWithoutTheScope) {
  Api clerk(server_.address(), api().CreateKey(R"({"merchants":["a"]})"));
  EXPECT_EQ(api().Get("/orders/_count?q=ann").At("count"), "1");
  EXPECT_EQ(clerk.Get("/orders/_count?q=ann").At("count"), "0");
  EXPECT_THAT(clerk.Get("/orders/_count?q=everything:ann"), IsRefused(403, "personal"));
  const std::string everything = R"({"fields":["*"],"aggs":{"x":{"top_hits":{"fields":["*"]}}}})";
  EXPECT_THAT(Search(everything).body(), HasSubstr("Ann"));
  EXPECT_THAT(clerk.Post("/orders/_search", everything).body(),
              AllOf(HasSubstr("green cup"), Not(HasSubstr("Ann"))));
}

TEST_F(DslTest, EachKindOfAggregationCountsItsOrders) {
  const std::string pairs =
      R"("sources":[{"s":{"terms":{"field":"status"}}},{"a":{"terms":{"field":"amount","order":"desc"}}}])";
  const std::string by_item =
      R"({"nested":{"path":"items"},"aggs":{"y":{"terms":{"field":"items.count"},"aggs":{"z":{"reverse_nested":{},"aggs":{"s":{"sum":{"field":"amount"}}}}}}}})";
  const std::vector<std::array<std::string, 3>> cases = {
      {R"({"histogram":{"field":"amount","interval":8}})", "buckets.doc_count", "1,0,2"},
      {R"({"range":{"field":"amount","ranges":[{"from":25},{"to":25}]}})", "buckets.key",
       "*-25.0,25.0-*"},
      {R"({"date_range":{"field":"paid","ranges":[{"to":"03/03/2026"}]}})", "buckets.doc_count",
       "1"},
      {R"({"filters":{"filters":[{"term":{"status":"paid"}}],"other_bucket":true}})",
       "buckets.doc_count", "2,1"},
      {R"({"missing":{"field":"paid"}})", "doc_count", "2"},
      {R"({"multi_terms":{"terms":[{"field":"status"},{"field":"amount"}],"size":2}})",
       "buckets.key_as_string", "none|25,paid|10"},
      {R"({"composite":{"size":2,)" + pairs + "}}", "buckets.key.a", "25,30"},
      {R"({"composite":{"after":{"s":"paid","a":30},)" + pairs + "}}", "buckets.key.a", "10"},
      {by_item, "y.buckets.z.s.value", "40.0,10.0"},
      {R"({"terms":{"field":"status","order":{"s.min":"desc"}},"aggs":{"s":{"stats":{"field":"amount"}}}})",
       "buckets.s.avg", "25.0,20.0"},
      {R"({"terms":{"field":"status"},"aggs":{"t":{"top_hits":{"size":1,"sort":{"amount":"desc"}}}}})",
       "buckets.t.hits.hits._source.order_id", "2,3"},
      {R"({"cardinality":{"field":"status"}})", "value", "2"},
      {R"({"percentiles":{"field":"amount","percents":[0,50,100],"keyed":false}})", "values.value",
       "10.0,25.0,30.0"},
  };
  for (const auto& [aggregation, path, expected] : cases)
    EXPECT_EQ(Aggregate(aggregation, path), expected) << aggregation;
}

TEST_F(DslTest, EachEntryOfAnMgetOrAnMsearchHasItsOwnResultOrError) {
  const Answer got = api().Post(
      "/orders/_mget",
      R"({"docs":[{"_id":3,"_source":"amount"},{"_id":"0"},{"_index":"no","_id":"1"}]})");
  EXPECT_EQ(got.At("docs.found"), "true,false");
  EXPECT_EQ(got.At("docs._source.amount"), "25");
  EXPECT_EQ(got.At("docs.error.type"), "index_not_found_exception");
  EXPECT_EQ(api().Get("/orders/_source/3?_source=amount").body(), R"({"amount":25})");
  EXPECT_EQ(api().Get("/orders/_source/0").status(), 404);

  const Answer searched =
      api().Post("/orders/_msearch", "\n{}\n{}\n{\"oops\":1}\n{\"routing\":\"b\"}\n{}\n");
  EXPECT_EQ(searched.At("responses.status"), "200,400,200");
  EXPECT_EQ(searched.At("responses.hits.total.value"), "3,0");
  EXPECT_THAT(api().Post("/_msearch", "{}\n"), IsRefused(400, "pairs of lines"));
}

TEST_F(DslTest, AClusterAnswersAsOneProcessDoes) {
  TestCluster cluster;
  cluster.etcd().Start();
  cluster.AddNode("hot", "a");
  Api proxy(cluster.AddProxy().address);
  cluster.AddCluster(1, R"({"name":"hot","tier":"hot","shards":3})");
  Fill(proxy);
  const std::string search = R"({"query":{"dis_max":{"tie_breaker":0.5,"queries":[
      {"query_string":{"query":"note:\"red teapot\"~1 note:gren~ status:/n.*/"}},{"match_phrase_prefix":{"note":"red ir"}},
      {"nested":{"path":"items","score_mode":"sum","query":{"range":{"items.count":{"gte":1}}}}}]}},
    "sort":[{"paid":{"missing":"01/01/2026"}},{"amount":{"mode":"avg"}}],"track_scores":true,"aggs":{
      "a":{"composite":{"size":1,"after":{"s":"none"},"sources":[{"s":{"terms":{"field":"status"}}}]},"aggs":{"t":{"top_hits":{}}}},
      "b":{"nested":{"path":"items"},"aggs":{"c":{"cardinality":{"field":"items.sku"}},"r":{"reverse_nested":{}}}},
      "c":{"histogram":{"field":"amount","interval":8,"offset":3},"aggs":{"p":{"percentiles":{"field":"amount"}}}},
      "d":{"range":{"field":"amount","ranges":[{"to":26}]},"aggs":{"s":{"stats":{"field":"amount"}}}},
      "e":{"date_histogram":{"field":"created_at","calendar_interval":"day","offset":"-6h"}}}})";
  const Answer expected = Search(search);
  ASSERT_EQ(expected.At("hits.hits._id"), "3,2,1") << expected.body();
  const Answer answer = proxy.Post("/orders/_search", search);
  EXPECT_EQ(answer["hits"].raw, expected["hits"].raw);
  EXPECT_EQ(answer["aggregations"].raw, expected["aggregations"].raw);
}

TEST_F(DslTest, TermsWithoutOrdersAreListedInEachStepOfAHistogramButAnEmptyOne) {
  const Answer answer =
      Search(R"({"size":0,"aggs":{"x":{"histogram":{"field":"amount","interval":5},
      "aggs":{"y":{"terms":{"field":"status","min_doc_count":0}}}}}})");
  std::vector<size_t> sizes;
  for (const Json& step : answer["aggregations"]["x"]["buckets"])
    sizes.push_back(step["y"]["buckets"].size);
  EXPECT_THAT(sizes, testing::ElementsAre(2, 0, 0, 2, 2));
}

}  // namespace
}  // namespace ordex
