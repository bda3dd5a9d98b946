#include <set>

#include "base/text.h"
#include "proxy/rest/list_filters.h"
#include "proxy/route_table.h"
#include "tests/support/openapi.h"
#include "tests/support/test_server.h"

// One real request for each route. The merchant "a" has "private" only in its personal fields, and
// "belongs-to-a" in the others.
namespace ordex {
namespace {

using testing::HasSubstr;

struct Row {
  std::string method;
  std::string target;
  std::string body;
  int admin_status = 200;
};

std::vector<Row> Rows() {
  const std::string order =
      R"({"merchant_id":"a","order_id":"1","created_at":"2026-01-01","status":"new"})";
  const std::string bulk =
      "{\"update\":{\"_index\":\"orders\",\"_id\":\"1\"}}\n{\"doc\":{\"amount\":1}}\n";
  const std::string search =
      R"({"query":{"match_all":{}},"aggs":{"x":{"terms":{"field":"status"}}}})";
  const std::string patch = R"({"amount":1})";
  const std::string one = "/v1/merchants/a/orders/1";
  return {
      {"GET", "/healthz"},
      {"GET", "/openapi.json"},
      {"GET", "/console/"},
      {"GET", "/console/console.js"},
      {"GET", "/console/console.css"},
      {"GET", "/metrics"},
      {"GET", "/v1/key"},
      {"GET", "/v1/merchants/a/orders?counts=status&limit=1"},
      {"GET", "/v1/orders?fields=*,receiver.name"},
      {"GET", one},
      {"PUT", one, order},
      {"PATCH", one, patch},
      {"DELETE", one},
      {"POST", "/v1/import", order + "\n{}"},
      {"POST", "/v1/import?mode=load&start=0.0", order},
      {"POST", "/v1/import?mode=patch", order},
      {"POST", "/v1/import?mode=delete", order},
      {"POST", "/v1/import/start"},
      {"POST", "/v1/events",
       R"({"merchant_id":"a","order_id":"1","source":"s","version":1,"set":{"amount":"x"}})"},
      {"POST", "/v1/events",
       R"({"merchant_id":"a","order_id":"1","source":"s","version":1,"delete":true})"},
      {"POST", "/v1/batch/get",
       R"({"orders":[{"merchant_id":"a","order_id":"1"},{"merchant_id":"a","order_id":"0"}]})"},
      {"POST", "/v1/batch/search",
       R"({"searches":[{"merchant_id":"a"},{"merchant_id":"a","limit":-1}]})"},
      {"GET", "/v1/merchants/a/changes"},
      {"GET", "/v1/changes"},
      {"GET", "/v1/merchants/a/export"},
      {"GET",
       "/v1/merchants/a/export?format=csv&fields=status,receiver,receiver.name,receiver.name.more"},
      {"GET", "/v1/export?format=csv"},
      {"POST", "/v1/admin/keys", R"({"all_merchants":true,"qps":5})", 201},
      {"GET", "/v1/admin/keys"},
      {"PATCH", "/v1/admin/keys/KEY", R"({"timeout":"5s"})"},
      {"DELETE", "/v1/admin/keys/KEY"},
      {"POST", "/v1/admin/clusters", R"({"name":"big","tier":"dedicated","shards":2})", 201},
      {"POST", "/v1/admin/nodes/n/drain", "", 404},
      {"POST", "/v1/admin/nodes/n/undrain", "", 404},
      {"POST", "/v1/admin/zones/z/drain", "", 404},
      {"POST", "/v1/admin/zones/z/undrain", "", 404},
      {"POST", "/v1/sql", R"({"query":"SELECT * FROM orders"})"},
      {"POST", "/v1/admin/patch", R"({"where":"amount = 77","set":{"amount":1}})"},
      {"POST", "/v1/admin/views", R"({"name":"v","by":["status"],"grain":"day"})", 201},
      {"GET", "/v1/admin/views"},
      {"GET", "/v1/admin/view-advice"},
      {"DELETE", "/v1/admin/views/v"},
      {"GET", "/v1/admin/slow-queries"},
      {"GET", "/v1/admin/alerts"},
      {"POST", "/v1/admin/check", R"({"quick":false})"},
      {"POST", "/v1/admin/backups", "", 201},
      {"GET", "/v1/admin/backups/BACKUP/segments/1.1.99", "", 404},
      {"DELETE", "/v1/admin/backups/BACKUP"},
      {"POST", "/v1/admin/restores", R"({"settings":"x"})", 400},
      {"POST", "/v1/admin/restores/1/rows?index=orders", R"({"merchant":"a","id":"1","version":1})",
       404},
      {"POST", "/v1/admin/restores/1/finish", R"({"settings":"x","orders":0})", 400},
      {"DELETE", "/v1/admin/restores", "", 404},
      {"GET", "/v1/admin/buffer"},
      {"PATCH", "/v1/admin/buffer", R"({"window":"2s"})"},
      {"POST", "/v1/admin/buffer/flush"},
      {"POST", "/v1/admin/erase", R"({"buyer":["nobody"]})"},
      {"POST", "/v1/admin/archive", R"({"older_than":"1d","daily":"03:00"})"},
      {"POST", "/v1/admin/merchants/a/move", R"({"to":"big"})", 202},
      {"POST", "/v1/admin/rebalance", R"({"dry_run":true})"},
      {"POST", "/v1/admin/indexes/orders/reindex", R"({"mapping":{}})", 202},
      {"GET", "/v1/admin/status"},
      {"GET", "/v1/admin/merchants/a/route?order=1"},
      {"GET", "/v1/admin/migrations"},
      {"GET", "/v1/admin/migrations/1"},
      {"POST", "/v1/admin/migrations/1/pause"},
      {"POST", "/v1/admin/migrations/1/resume"},
      {"POST", "/v1/admin/migrations/1/abort"},
      {"GET", "/"},
      {"GET", "/orders"},
      {"GET", "/orders/_mapping"},
      {"PUT", "/other"},
      {"DELETE", "/other"},
      {"POST", "/_refresh"},

      {"POST", "/orders/_refresh"},
      {"POST", "/_flush"},
      {"POST", "/orders/_flush"},
      {"POST", "/_bulk", bulk},
      {"POST", "/orders/_bulk", bulk},
      {"GET", "/orders/_doc/1"},
      {"PUT", "/orders/_doc/1", order},
      {"POST", "/orders/_doc", order},
      {"PUT", "/orders/_create/1", order, 409},
      {"DELETE", "/orders/_doc/1"},
      {"POST", "/orders/_update/1", R"({"doc":{"amount":1}})"},
      {"POST", "/orders/_search", search},
      {"POST", "/orders/_count"},
      {"POST", "/orders/_search", R"({"fields":["*"],"aggs":{"x":{"top_hits":{}}}})"},
      {"GET", "/orders/_source/1"},
      {"POST", "/_mget", R"({"docs":[{"_index":"orders","_id":"1","routing":"a"}]})"},
      {"POST", "/orders/_mget", R"({"ids":["1","2"]})"},
      {"POST", "/_msearch", "{\"index\":\"orders\",\"routing\":\"a\"}\n" + search + "\n"},
      {"POST", "/orders/_msearch", "{}\n" + search + "\n"},
      {"POST", "/_search",
       R"({"highlight":{"no_match_size":99,"fields":{"*":{}}},"collapse":{"field":"status","inner_hits":{}},"aggs":{"x":{"terms":{"field":"status","min_doc_count":0}}}})"},
      {"POST", "/_count"},
      {"POST", "/orders/_update/1?_source", R"({"doc":{"amount":2}})"},
      {"POST", "/_bulk?_source", bulk},
      {"POST", "/o*/_delete_by_query", R"({"query":{"term":{"order_id":"1"}}})"},
      {"POST", "/orders/_search?scroll=1m"},
      {"POST", "/_search/scroll", R"({"scroll_id":"SCROLL"})"},
      {"GET", "/_search/scroll/SCROLL"},
      {"DELETE", "/_search/scroll?scroll_id=SCROLL"},
      {"DELETE", "/_search/scroll/SCROLL"},
      {"POST", "/orders/_pit?keep_alive=1m"},
      {"POST", "/orders/_search/point_in_time?keep_alive=1m"},
      {"POST", "/_search", R"({"pit":{"id":"PIT"}})"},
      {"GET", "/_search/point_in_time/_all"},
      {"DELETE", "/_pit", R"({"id":"PIT"})"},
      {"DELETE", "/_search/point_in_time", R"({"pit_id":["PIT"]})"},
      {"DELETE", "/_search/point_in_time/_all"},
      {"GET", "/_mapping"},
      {"GET", "/_settings"},
      {"GET", "/orders/_settings"},
      {"PUT", "/orders/_mapping", R"({"properties":{"new":{"type":"long"}}})"},
      {"PUT", "/_settings", R"({"refresh_interval":"1s"})"},
      {"PUT", "/orders/_settings", R"({"refresh_interval":"1s"})"},
      {"POST", "/_aliases", R"({"actions":[{"add":{"index":"orders","alias":"x"}}]})"},
      {"PUT", "/orders/_alias/y"},
      {"DELETE", "/orders/_aliases/y"},
      {"GET", "/_aliases"},
      {"GET", "/_alias"},
      {"GET", "/_alias/x"},
      {"GET", "/orders/_alias"},
      {"GET", "/orders/_alias/x"},
      {"POST", "/_analyze", R"({"text":"x"})"},
      {"POST", "/orders/_analyze", R"({"text":"x","field":"status"})"},
      {"POST", "/_forcemerge"},
      {"POST", "/orders/_forcemerge"},
      {"GET", "/_cluster/health"},
      {"GET", "/_cluster/health/orders"},
      {"GET", "/_cat/indices"},
      {"GET", "/_cat/indices/orders"},
  };
}

class EveryRouteTest : public ServerTest {
 protected:
  EveryRouteTest() : ServerTest({}, false) {}

  void PutOrders() {
    api().Import(
        Order("a", "1", 1,
              R"("status":"belongs-to-a","receiver":{"name":"private","phone":"private"})") +
        Order("a", "2", 2, R"("belongs-to-a":1,"receiver":[{"address":"private"}])") +
        Order("b", "9"));
  }

  // Gives the row a scroll or a point in time that `owner` has just opened.
  static Row WithPins(Row row, Api& owner) {
    for (std::string* text : {&row.target, &row.body}) {
      if (const size_t at = text->find("SCROLL"); at != std::string::npos)
        text->replace(at, 6, owner.Get("/orders/_search?scroll=1m&size=1").At("_scroll_id"));
      if (const size_t at = text->find("PIT"); at != std::string::npos)
        text->replace(at, 3, owner.Post("/orders/_pit?keep_alive=1m").At("id"));
    }
    return row;
  }

  const Route& RouteOf(const Row& row) const {
    return *table_.Find(row.method, *ParseTarget(row.target))->route;
  }

  RouteTable table_{AllRoutes()};
};

TEST_F(EveryRouteTest, EachRouteHasARow) {
  std::set<std::pair<std::string_view, std::string_view>> covered;
  for (const Row& row : Rows()) covered.emplace(RouteOf(row).methods, RouteOf(row).pattern);
  for (const Route& route : AllRoutes())
    EXPECT_TRUE(covered.contains({route.methods, route.pattern}))
        << route.methods << " " << route.pattern;
}

TEST_F(EveryRouteTest, NoRouteLeaksToNoKeyToAnotherMerchantOrWithoutTheScopePersonal) {
  Api nobody(server_.address(), "");
  Api stranger(server_.address(), "wrong");
  Api other(server_.address(),
            api().CreateKey(R"({"merchants":["b"],"scopes":["read","write","personal"]})"));
  Api clerk(server_.address(), api().CreateKey(R"({"merchants":["a"],"scopes":["read","write"]})"));
  Api reader(server_.address(), api().CreateKey(R"({"merchants":["a"]})"));
  Api writer(server_.address(), api().CreateKey(R"({"merchants":["a"],"scopes":["write"]})"));
  int shown_to_clerk = 0;
  for (const Row& plain : Rows()) {
    SCOPED_TRACE(plain.method + " " + plain.target);
    PutOrders();
    const Row row = WithPins(plain, clerk);
    const Access access = RouteOf(row).access;
    const auto send = [&row](Api& client) { return client.Call(row.method, row.target, row.body); };
    const std::string before = api().Get("/v1/merchants/a/changes").At("changes");
    EXPECT_EQ(send(nobody).status(), access == Access::kOpen ? 200 : 401);
    EXPECT_EQ(send(stranger).status(), access == Access::kOpen ? 200 : 401);
    EXPECT_THAT(send(other).body(),
                AllOf(Not(HasSubstr("belongs-to-a")), Not(HasSubstr("private"))));
    const bool is_for_operators = access == Access::kAdmin || access == Access::kMetrics;
    EXPECT_EQ(send(reader).status() == 403, access == Access::kWrite || is_for_operators);
    EXPECT_EQ(api().Get("/v1/merchants/a/changes").At("changes"), before);

    const Answer answer = send(clerk);
    EXPECT_THAT(answer.body(), Not(HasSubstr("private")));
    shown_to_clerk += answer.body().contains("belongs-to-a") ? 1 : 0;
    PutOrders();
    const Answer blind = send(writer);
    const bool also_reads = row.target.ends_with("1?_source") || row.target.ends_with("_by_query");
    EXPECT_EQ(blind.status() == 403, access == Access::kRead || is_for_operators || also_reads);
    EXPECT_THAT(blind.body(), Not(HasSubstr("belongs-to-a")));
  }
  EXPECT_GE(shown_to_clerk, 20);
}

TEST_F(EveryRouteTest, TheOpenApiDocumentDescribesEachRouteItsParametersAndItsReplies) {
  const OpenApi document(api());
  const std::string key_id = api().Post("/v1/admin/keys", R"({"all_merchants":true})").At("id");
  std::set<const Json*> described;
  for (Row& row : Rows()) {
    SCOPED_TRACE(row.method + " " + row.target);
    if (row.target.ends_with("KEY")) row.target.replace(row.target.size() - 3, 3, key_id);
    PutOrders();
    if (const size_t at = row.target.find("BACKUP"); at != std::string::npos)
      row.target.replace(at, 6, api().Post("/v1/admin/backups").At("id"));
    row = WithPins(row, api());
    const Answer answer = api().Call(row.method, row.target, row.body);
    EXPECT_EQ(answer.status(), row.admin_status) << answer.body();
    const Route& route = RouteOf(row);
    const bool is_open_api =
        route.access == Access::kOpen && !route.pattern.starts_with("/console");
    if (!route.pattern.starts_with("/v1/") && !is_open_api) continue;
    const Json& operation = document.Operation(row.method, route.pattern);
    ASSERT_TRUE(operation.is_object());
    described.insert(&operation);
    EXPECT_EQ(document.CheckRequest(operation, row.body), "");
    EXPECT_EQ(document.CheckReply(operation, answer), "");

    std::set<std::string_view> names;
    for (const Json& reference : operation["parameters"]) {
      const Json& parameter = document.Resolve(reference);
      if (parameter["in"].text != "query") continue;
      names.insert(parameter["name"].text);
      const std::string target = fmt::format("{}?{}=1", row.target.substr(0, row.target.find('?')),
                                             parameter["name"].text);
      EXPECT_THAT(
          api().Call(row.method, target, row.body).body(),
          Not(testing::ContainsRegex("no such parameter|not supported here|does not take this")))
          << target;
    }
    std::vector<std::string_view> taken = Split(route.parameters, ' ');
    if (route.parameters == "*" && route.access == Access::kRead) taken = ListFilterNames();
    for (const std::string_view name : taken)
      EXPECT_TRUE(name.size() <= 1 || names.contains(name)) << name;
  }
  for (const Json& path : document.paths()) {
    for (const Json& operation : path)
      EXPECT_TRUE(described.contains(&operation)) << operation.key << " " << path.key;
  }
}

}  // namespace
}  // namespace ordex
