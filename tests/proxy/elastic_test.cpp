#include <zlib.h>

#include "tests/support/test_server.h"

namespace ordex {
namespace {

class ElasticTest : public ServerTest {
 protected:
  Answer Search(std::string_view index, std::string body) {
    return api().Post(fmt::format("/{}/_search", index), std::move(body));
  }
  std::string Ids(std::string_view index, std::string_view query) {
    return Search(index, fmt::format(R"({{"query":{}}})", query)).At("hits.hits._id");
  }
};

TEST_F(ElasticTest, ABulkStoresItsGoodLinesAndNamesTheLineFieldAndCauseOfTheOthers) {
  const Answer answer = api().Post("/orders/_bulk", R"({"index":{}})"
                                                    "\n" +
                                                        Order("a", "1") +
                                                        R"({"index":{}})"
                                                        "\n" +
                                                        Order("a", "2", 1, R"("amount":"x")") +
                                                        R"({"index":{"pipeline":"p"}})"
                                                        "\n" +
                                                        Order("a", "3") +
                                                        R"({"index":{"routing":"a","_id":4}})"
                                                        "\n{oops\n" +
                                                        R"({"index":{}})"
                                                        "\n" +
                                                        Order("a", "5"));
  EXPECT_EQ(answer.At("items.index.status"), "201,400,400,400,201");
  EXPECT_THAT(answer.All("items.index.error.reason"),
              ElementsAre(R"(line 4: amount: "x" is not a number)",
                          R"(line 5: [index] does not support "pipeline")",
                          testing::StartsWith("line 8: not valid JSON")));
  EXPECT_EQ(Ids("orders", R"({"match_all":{}})"), "5,1");
  EXPECT_THAT(
      api().Post("/_bulk", "{\"delete\":{\"_index\":\"orders\",\"_id\":\"1\"}}\nnonsense\n"),
      IsRefused(400, "line 2"));
  EXPECT_EQ(api().Get("/orders/_count").At("count"), "2");
}

TEST_F(ElasticTest, WithoutRoutingAnIdMustMeanOneOrder) {
  EXPECT_EQ(api().Put("/orders/_doc/1", Order("a", "1")).status(), 201);
  EXPECT_EQ(api().Post("/orders/_update/1", R"({"doc":{"status":"paid"}})").At("result"),
            "updated");
  EXPECT_THAT(api().Put("/orders/_doc/1", Order("b", "1")), IsRefused(409, "routing"));
  EXPECT_EQ(api().Put("/orders/_doc/1?routing=b", Order("b", "1")).status(), 201);
  EXPECT_THAT(api().Get("/orders/_doc/1"), IsRefused(409, "several merchants"));
  EXPECT_THAT(api().Call("DELETE", "/orders/_doc/1"), IsRefused(409, "several merchants"));
  EXPECT_EQ(api().Call("DELETE", "/orders/_doc/1?routing=b").status(), 200);
  EXPECT_EQ(api().Get("/orders/_doc/1").At("_source.status"), "paid");
  const std::string action = R"({"index":{"_id":"2"}})"
                             "\n";
  EXPECT_EQ(api()
                .Post("/orders/_bulk", action + Order("a", "2") + action + Order("b", "2"))
                .At("items.index.status"),
            "201,409");
}

TEST_F(ElasticTest, ADeletedOrderStaysDeletedThroughFlushesRestartsAndReplayedWrites) {
  const auto put = [&](int version, std::string_view type = "external") {
    return api()
        .Put(fmt::format("/orders/_doc/1?version={}&version_type={}", version, type),
             Order("a", "1"))
        .status();
  };
  EXPECT_EQ(put(5), 201);
  EXPECT_EQ(put(5), 409);
  EXPECT_EQ(put(5, "external_gte"), 200);
  EXPECT_EQ(api().Call("DELETE", "/orders/_doc/1?version=6&version_type=external").status(), 200);
  for (int i = 0; i < 5; ++i) {
    api().Import(Order("a", fmt::format("other-{}", i)));
    EXPECT_EQ(api().Post("/orders/_flush").status(), 200);
    server_.Restart();
    EXPECT_EQ(put(5), 409);
    EXPECT_EQ(put(6, "external_gte"), 409);
  }
  EXPECT_EQ(put(7), 201);
}

TEST_F(ElasticTest, UpdatesMergeUpsertDetectNoopsAndHonourSeqNumbers) {
  EXPECT_THAT(api().Post("/notes/_update/1", R"({"doc":{"a":1}})"),
              IsRefused(404, "index_not_found_exception"));
  const Answer made =
      api().Post("/notes/_update/1", R"({"doc":{"a":1},"upsert":{"a":0,"o":{"x":1}}})");
  EXPECT_EQ(made.status(), 201);
  EXPECT_THAT(api().Post("/notes/_update/2", R"({"doc":{"a":1}})"),
              IsRefused(404, "document_missing_exception"));
  EXPECT_EQ(api().Post("/notes/_update/1", R"({"doc":{"o":{"x":1}}})").At("result"), "noop");
  const std::string guarded = fmt::format("/notes/_update/1?if_seq_no={}&if_primary_term={}",
                                          made.At("_seq_no"), made.At("_primary_term"));
  EXPECT_EQ(api().Post(guarded, R"({"doc":{"a":null,"o":{"y":2}}})").At("_version"), "2");
  EXPECT_THAT(api().Post(guarded, R"({"doc":{"a":5}})"),
              IsRefused(409, "version_conflict_engine_exception"));
  EXPECT_EQ(api().Get("/notes/_doc/1").At("_source"), R"({"a":null,"o":{"x":1,"y":2}})");
  EXPECT_EQ(api().Put("/notes/_create/1", "{}").status(), 409);
}

TEST_F(ElasticTest, DynamicFieldsAreGuessedAsOnOpenSearchAndALongWidensForAFraction) {
  EXPECT_EQ(
      api()
          .Put("/t/_doc/1",
               R"({"s":"Hi there","n":1,"f":0.5,"b":true,"d":"2026-01-01","o":[{"k":2}],"z":null})")
          .status(),
      201);
  EXPECT_EQ(
      api().Get("/t/_mapping").At("t.mappings.properties"),
      R"({"b":{"type":"boolean"},"d":{"type":"date"},"f":{"type":"float"},"n":{"type":"long"},"o":{"properties":{"k":{"type":"long"}}},)"
      R"("s":{"type":"text","fields":{"keyword":{"type":"keyword","ignore_above":256}}}})");
  EXPECT_EQ(api().Put("/t/_doc/2", R"({"n":1.5,"m":[1,2.5]})").status(), 201);
  EXPECT_EQ(Search("t", R"({"sort":[{"n":"desc"}]})").At("hits.hits.sort"), "1.5,1.0");
  EXPECT_EQ(Ids("t", R"({"term":{"m":2.5}})"), "2");
  EXPECT_EQ(Ids("t", R"({"term":{"s.keyword":"Hi there"}})"), "1");
  EXPECT_EQ(Ids("t", R"({"term":{"d":"2026-01-01"}})"), "1");
}

TEST_F(ElasticTest, SettingsNameOtherOrderFieldsAndAnIndexCreatedAgainIsEmpty) {
  const std::string definition =
      R"({"settings":{"index":{"merchant_field":"shop.id"},"index.time_field":"at"},
      "mappings":{"properties":{"shop.id":{"type":"keyword"},"at":{"type":"date"},"t":{"type":"text","analyzer":"english"}}}})";
  EXPECT_EQ(api().Put("/sales", definition).status(), 200);
  EXPECT_THAT(api().Put("/sales", definition), IsRefused(400, "resource_already_exists_exception"));
  EXPECT_EQ(api()
                .Put("/sales/_doc/1", R"({"shop":{"id":"a"},"t":"boxes of the running shoes"})")
                .status(),
            201);
  EXPECT_EQ(api().Get("/sales/_search?routing=a").At("hits.hits._routing"), "a");
  EXPECT_EQ(Ids("sales", R"({"match_phrase":{"t":"box in a run"}})"), "1");
  EXPECT_EQ(Ids("sales", R"({"match_phrase":{"t":"box run"}})"), "");
  EXPECT_EQ(api().Call("DELETE", "/sales").status(), 200);
  EXPECT_EQ(api().Call("HEAD", "/sales").status(), 404);
  EXPECT_EQ(api().Put("/sales", definition).status(), 200);
  server_.Restart();
  EXPECT_EQ(api().Get("/sales/_count").At("count"), "0");
}

TEST_F(ElasticTest, AHistogramFillsItsGapsAndSumsAreExactPastDoubles) {
  api().Import(Order("a", "1", 1, R"("amount":9007199254740993)") +
               Order("a", "2", 3, R"("amount":9223372036854775807)") +
               Order("a", "3", 3, R"("amount":2)"));
  const Answer answer = Search(
      "orders",
      R"({"size":0,"aggs":{"d":{"date_histogram":{"field":"created_at","calendar_interval":"1d",
      "time_zone":"+08:00","extended_bounds":{"max":"2026-01-04"}},"aggs":{"s":{"sum":{"field":"amount"}}}},
      "top":{"terms":{"field":"order_id","size":2,"order":{"s":"desc"}},"aggs":{"s":{"max":{"field":"amount"}}}}}})");
  EXPECT_EQ(answer.At("aggregations.d.buckets.s.value"),
            "9007199254740993,0.0,9223372036854775809,0.0");
  EXPECT_EQ(answer.All("aggregations.d.buckets.key_as_string")[1], "2026-01-02T00:00:00.000+08:00");
  EXPECT_EQ(answer.At("aggregations.top.buckets.key"), "2,1");
}

TEST_F(ElasticTest, WhatIsNotSupportedIsRefusedByName) {
  api().Import(Order("a", "1"));
  EXPECT_THAT(Search("orders", R"({"query":{"script":{}}})"), IsRefused(400, "script"));
  EXPECT_THAT(Search("orders", R"({"suggest":{}})"), IsRefused(400, "suggest"));
  EXPECT_THAT(
      Search("orders", R"({"query":{"match":{"status":{"query":"a","cutoff_frequency":1}}}})"),
      IsRefused(400, "cutoff_frequency"));
  EXPECT_THAT(Search("orders", R"({"aggs":{"a":{"geo_bounds":{}}}})"),
              IsRefused(400, "geo_bounds"));
  EXPECT_THAT(Search("orders", R"({"sort":"items.title"})"), IsRefused(400, "text field"));
  EXPECT_THAT(api().Get("/orders/_search?explain=true"), IsRefused(400, "explain"));
  EXPECT_THAT(api().Get("/_cat/nodes"), IsRefused(400, "_cat/nodes"));
  EXPECT_THAT(api().Put("/t", R"({"mappings":{"properties":{"p":{"type":"percolator"}}}})"),
              IsRefused(400, "percolator"));
  EXPECT_THAT(api().Put("/t", R"({"settings":{"similarity":"x"}})"),
              IsRefused(400, "index.similarity"));
  EXPECT_THAT(api().Put("/T"), IsRefused(400, "invalid_index_name_exception"));
}

TEST_F(ElasticTest, InputPastALimitIsRefusedAndTheServerGoesOn) {
  api().Import(Order("a", "1", 1) + Order("a", "2", 30));
  const auto repeat = [](std::string_view text, int count) {
    std::string out;
    for (int i = 0; i < count; ++i) out += fmt::format(fmt::runtime(text), i);
    return out;
  };
  EXPECT_THAT(Search("orders", repeat(R"({{"a":)", 100'000) + "1" + std::string(100'000, '}')),
              IsRefused(400, "100 levels"));
  EXPECT_THAT(Search("orders", R"({"query":)" + repeat(R"({{"bool":{{"must":)", 31) + "{}" +
                                   std::string(63, '}')),
              IsRefused(400, "30 levels"));
  EXPECT_THAT(Search("orders", R"({"query":{"bool":{"should":[)" +
                                   repeat(R"({{"term":{{"status":"{}"}}}},)", 1024) +
                                   R"({"match_all":{}}]}}})"),
              IsRefused(400, "1024 clauses"));
  EXPECT_THAT(Search("orders", R"({"from":9999,"size":2})"), IsRefused(400, "10000"));
  EXPECT_THAT(
      Search("orders",
             R"({"aggs":{"a":{"date_histogram":{"field":"created_at","fixed_interval":"1ms"}}}})"),
      IsRefused(400, "too_many_buckets_exception"));
  EXPECT_THAT(api().Put("/t/_doc/1", "{" + repeat(R"("f{}":1,)", 5000) + R"("last":1})"),
              IsRefused(400, "5000 fields"));
  EXPECT_THAT(Search("orders", std::string(9 << 20, ' ')), IsRefused(413, "8388608"));
  EXPECT_THAT(api().Get("/orders/_search?routing=" + std::string(70'000, 'a')),
              IsRefused(413, "65536"));
  EXPECT_EQ(api().Get("/orders/_count").At("count"), "2");
}

TEST_F(ElasticTest, ACompressedBodyIsUnpackedUpToTheLimit) {
  const auto search = [&](const std::string& body) {
    std::string packed(compressBound(body.size()), '\0');
    uLongf size = packed.size();
    compress(reinterpret_cast<Bytef*>(packed.data()), &size,
             reinterpret_cast<const Bytef*>(body.data()), body.size());
    return api().Call("POST", "/orders/_search", packed.substr(0, size),
                      {{"Content-Encoding", "deflate"}});
  };
  api().Import(Order("a", "1") + Order("a", "2"));
  EXPECT_EQ(search(R"({"size":1})").At("hits.hits._id"), "2");
  EXPECT_THAT(search(std::string(20 << 20, ' ')), IsRefused(413, "unpacks to more"));
}

}  // namespace
}  // namespace ordex
