#include "tests/support/dsl_test.h"

namespace ordex {
namespace {

using testing::HasSubstr;

TEST_F(DslTest, InnerHitsAreTheItemsThatMatchedAndNamedQueriesThoseThatDid) {
  const Answer found = Search(
      R"({"sort":"_id","query":{"bool":{"should":[{"term":{"amount":{"value":10,"_name":"cheap"}}},
      {"nested":{"path":"items","_name":"many","query":{"range":{"items.count":{"gte":5}}},"inner_hits":{"_source":"items.sku"}}}]}}})");
  EXPECT_EQ(found.At("hits.hits.matched_queries"), "cheap,many,many");
  EXPECT_EQ(found.At("hits.hits.inner_hits.items.hits.hits._nested.offset"), "1,0");
  EXPECT_EQ(found.At("hits.hits.inner_hits.items.hits.hits._source.sku"), "y,x");
  EXPECT_EQ(found.At("hits.hits.inner_hits.items.hits.hits._source.count"), "");
  EXPECT_EQ(
      Aggregate(
          R"({"nested":{"path":"items"},"aggs":{"y":{"top_hits":{"sort":[{"items.count":"desc"},"_id"]}}}})",
          "y.hits.hits._source.sku"),
      "y,x,x");
}

TEST_F(DslTest, HighlightsMarkOnlyWhatMatchedAndCanEscapeTheRest) {
  const auto marked = [this](std::string_view query, std::string_view options = "") {
    return Search(fmt::format(
                      R"({{"query":{},"sort":"_id","highlight":{{"fields":{{"note":{{{}}}}}}}}})",
                      query, options))
        .At("hits.hits.highlight.note");
  };
  EXPECT_EQ(marked(R"({"match_phrase":{"note":"red lid"}})"),
            "red iron teapot with a <em>red</em> <em>lid</em>");
  EXPECT_EQ(marked(R"({"fuzzy":{"note":"gren"}})", R"("pre_tags":["["],"post_tags":["]"])"),
            "[green] cup");
  api().Import(
      Order("a", "4", 4,
            R"("note":"Nothing here. A <b>大茶壶</b> & more. Nothing there. The last 壶.")"));
  EXPECT_EQ(marked(R"({"match":{"note":"壶"}})", R"("encoder":"html","fragment_size":25)"),
            "A &lt;b&gt;大茶<em>壶</em>&lt;&#x2F;b&gt; &amp; more.,The last <em>壶</em>.");
}

TEST_F(DslTest, HighlightsAndInnerHitsNeverShowPersonalValuesWithoutTheScope) {
  ASSERT_EQ(
      api()
          .Put(
              "/gifts",
              R"({"settings":{"personal_fields":["items.for"]},"mappings":{"properties":{"merchant_id":{"type":"keyword"},
      "created_at":{"type":"date"},"items":{"type":"nested","properties":{"for":{"type":"text"},"what":{"type":"text"}}}}}})")
          .status(),
      200);
  api().Put("/gifts/_doc/1", Order("a", "1", 1, R"("items":[{"what":"cup","for":"cup of Ann"}])"));
  const std::string shown =
      R"("highlight":{"require_field_match":false,"no_match_size":99,"fields":{"*":{}}},"fields":["*"])";
  const std::string search = fmt::format(
      R"({{"query":{{"nested":{{"path":"items","query":{{"match":{{"items.what":"cup"}}}},"inner_hits":{{{0}}}}}}},{0}}})",
      shown);
  Api clerk(server_.address(), api().CreateKey(R"({"merchants":["a"]})"));
  EXPECT_THAT(api().Post("/gifts/_search", search).body(), HasSubstr("<em>cup</em> of Ann"));
  EXPECT_THAT(clerk.Post("/gifts/_search", search).body(),
              AllOf(HasSubstr("<em>cup</em>"), Not(HasSubstr("Ann"))));
}

TEST_F(DslTest, CollapseGivesEachGroupOnceWhereverItsOrdersAre) {
  for (int i = 0; i < 20; ++i)
    api().Import(Order("m" + std::to_string(i), "9", 1,
                       fmt::format(R"("status":"s{}","amount":{})", i % 3, 100 + i)));
  const Answer page = Search(
      R"({"from":1,"size":3,"sort":{"amount":"desc"},"collapse":{"field":"status","inner_hits":{"name":"least","size":1,"sort":"amount"}}})");
  EXPECT_EQ(page.At("hits.total.value"), "23");
  EXPECT_EQ(page.At("hits.hits.fields.status"), "s0,s2,paid");
  EXPECT_EQ(page.At("hits.hits.inner_hits.least.hits.total.value"), "7,6,2");
  EXPECT_EQ(page.At("hits.hits.inner_hits.least.hits.hits._source.amount"), "100,102,10");
}

TEST_F(DslTest, EmptyBucketsNameOnlyTheTermsOfTheKeysOwnMerchants) {
  api().Import(Order("b", "1", 1, R"("status":"secret")"));
  Api merchant(server_.address(), api().CreateKey(R"({"merchants":["a"]})"));
  const Answer answer = merchant.Post(
      "/orders/_search",
      R"({"query":{"term":{"amount":10}},"aggs":{"x":{"terms":{"field":"status","min_doc_count":0}}}})");
  EXPECT_EQ(answer.At("aggregations.x.buckets.key"), "paid,none");
  EXPECT_EQ(answer.At("aggregations.x.buckets.doc_count"), "1,0");
}

TEST_F(DslTest, FilterPathCutsAnyReplyButAnError) {
  EXPECT_EQ(api().Get("/orders/_search?size=1&filter_path=hits.**.am*t,-took").body(),
            R"({"hits":{"hits":[{"_source":{"amount":25}}]}})");
  EXPECT_EQ(api().Get("/orders/_count?filter_path=-_shards").body(), R"({"count":3})");
  EXPECT_EQ(api().Get("/orders/_count?filter_path=nothing").body(), "{}");
  EXPECT_THAT(api().Get("/none/_count?filter_path=count"), IsRefused(404, "no such index"));
}

TEST_F(DslTest, DeleteByQueryTakesOnlyTheKeysOwnMatchesAndNeedsToRead) {
  api().Import(Order("b", "1", 1, R"("status":"paid")"));
  const std::string paid = R"({"query":{"term":{"status":"paid"}}})";
  Api blind(server_.address(), api().CreateKey(R"({"merchants":["a"],"scopes":["write"]})"));
  Api merchant(server_.address(),
               api().CreateKey(R"({"merchants":["a"],"scopes":["read","write"]})"));
  EXPECT_THAT(blind.Post("/orders/_delete_by_query", paid), IsRefused(403, "read"));
  EXPECT_THAT(blind.Post("/orders/_update/1?_source", R"({"doc":{}})"), IsRefused(403, "read"));
  EXPECT_THAT(merchant.Post("/orders/_delete_by_query"), IsRefused(400, "needs a [query]"));
  EXPECT_EQ(merchant.Post("/orders/_delete_by_query?max_docs=1", paid).At("deleted"), "1");
  EXPECT_EQ(merchant.Post("/orders/_delete_by_query", paid).At("deleted"), "1");
  EXPECT_EQ(Search(R"({"sort":"_id"})").At("hits.hits._routing"), "b,a");
}

TEST_F(DslTest, AnalyzeShowsTheTokensOfBuiltInAndCustomAnalyzers) {
  ASSERT_EQ(
      api()
          .Put(
              "/words",
              R"({"settings":{"analysis":{"tokenizer":{"starts":{"type":"edge_ngram","min_gram":2,"max_gram":3,"token_chars":["letter"]}},
      "analyzer":{"mine":{"tokenizer":"starts","filter":["lowercase","asciifolding"]}}}},"mappings":{"properties":{"t":{"type":"text","analyzer":"mine"}}}})")
          .status(),
      200);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"field":"t","text":"Été 7 cups"})", "et,ete,cu,cup"},
      {R"({"analyzer":"cjk","text":"紫砂茶壶"})", "紫砂,砂茶,茶壶"},
      {R"({"analyzer":"classic","text":"The I.B.M. a@b.com"})", "ibm,a@b.com"},
      {R"({"analyzer":"english","text":"The boy's running"})", "boi,run"},
      {R"({"tokenizer":"whitespace","filter":["lowercase",{"type":"stemmer","language":"spanish"}],"text":"Teteras ROJAS"})",
       "teter,roj"},
  };
  for (const auto& [request, tokens] : cases)
    EXPECT_EQ(api().Post("/words/_analyze", request).At("tokens.token"), tokens) << request;
  EXPECT_EQ(api().Post("/_analyze", R"({"text":["𠀀é b","c"]})").At("tokens.start_offset"),
            "0,2,4,6");
  EXPECT_THAT(api().Post("/_analyze", R"({"analyzer":"ik_smart","text":"x"})"),
              IsRefused(400, "ik_smart"));
}

}  // namespace
}  // namespace ordex
