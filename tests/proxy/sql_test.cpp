#include <thread>

#include "base/json_writer.h"
#include "base/text.h"
#include "tests/support/command_test.h"
#include "tests/support/test_cluster.h"

namespace ordex {
namespace {

using testing::HasSubstr;

std::string BodyOf(std::string_view query, std::string_view more = "") {
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("query").String(query);
  if (!more.empty()) out.Raw(more);
  out.EndObject();
  return body;
}

class SqlTest : public CommandTest {
 protected:
  SqlTest() {
    api().Import(
        Order(
            "a", "1", 1,
            R"("status":"paid","amount":100,"tags":["x","y"],"receiver":{"name":"Ann","city":"Oslo"},"items":[{"price":1},{"price":2}])") +
        Order("a", "2", 2, R"("status":"new","amount":9223372036854775807)") +
        Order("b", "3", 3, R"("status":"paid","amount":7)"));
  }

  Answer Ask(std::string_view query, std::string_view more = "") {
    return api().Post("/v1/sql", BodyOf(query, more));
  }
  std::string Rows(std::string_view query, std::string_view more = "") {
    const Answer answer = Ask(query, more);
    return answer.status() == 200 ? std::string(answer["rows"].raw) : answer.body();
  }
  void Refund(int count, std::string_view more = "") {
    std::string lines;
    for (int id = 1; id <= count; ++id) lines += Order("a", std::to_string(id), 5, more);
    api().Post("/v1/import?index=refunds", lines);
  }
};

TEST_F(SqlTest, WhatIsNotSupportedIsRefusedByNameWithItsPosition) {
  for (const auto& [query, words] : std::vector<std::pair<std::string, std::string>>{
           {"DELETE FROM orders", "DELETE is not supported"},
           {"SELECT 1; SELECT 2", "2 statements"},
           {"SELECT '茶' FORM orders x", "position 17: syntax error"},
           {"SELECT '茶', rank() OVER () FROM orders", "position 13: a window function"},
           {"SELECT 1 UNION SELECT 2", "position 23: UNION"},
           {"SELECT (SELECT 1)", "position 8: a subquery"},
           {"WITH x AS (SELECT 1) SELECT 1", "WITH is not"},
           {"SELECT md5(status) FROM orders", "md5() is not"},
           {"SELECT nope FROM orders", "position 8: orders has no column"},
           {"SELECT status, count(*) FROM orders", "has to be in GROUP BY"},
           {"SELECT 1 FROM orders WHERE sum(amount) > 1", "position 28: sum() cannot stand here"},
           {"SELECT 1 FROM orders WHERE status = 1", "do not match"},
           {"SELECT created_at AT TIME ZONE '+08:00' FROM orders", "Asia/Shanghai"},
           {"SELECT $1", "no value for $1"},
           {"SELECT 1 FROM orders a, orders b", "an equality"},
           {"SELECT sum(items.price) FROM orders", "unnest the array"},
           {"SELECT amount / 0 FROM orders", "division by zero"}})
    EXPECT_THAT(Ask(query), IsRefused(400, words)) << query;
  std::string sum = "SELECT amount";
  std::string doubling = "amount";
  for (int i = 0; i < 8000; ++i) sum += "+1";
  for (int i = 0; i < 30; ++i) doubling = fmt::format("abs({})", doubling);
  EXPECT_THAT(Ask(sum + " FROM orders"), IsRefused(400, "nested too deeply"));
  EXPECT_THAT(Ask(sum + sum), IsRefused(413, "the most allowed is 16384"));
  EXPECT_THAT(Ask(fmt::format("SELECT {} FROM orders", doubling)), IsRefused(413, "parts"));
}

TEST_F(SqlTest, SumsAreExactAndAnOverflowIsAnError) {
  EXPECT_EQ(Rows("SELECT sum(amount), avg(amount), -5, 0, - (3) FROM orders"),
            "[[9223372036854775914,3074457345618258638,-5,0,-3]]");
  EXPECT_THAT(Ask("SELECT sum(amount + 1) FROM orders"),
              IsRefused(400, "out of the range of the type bigint"));
  EXPECT_THAT(Ask("SELECT sum(amount) * 100000000 FROM orders"),
              IsRefused(400, "out of the range of the type numeric"));
  EXPECT_EQ(Rows("SELECT sum(amount) / sum(amount), sum(amount) * 0.5 FROM orders"),
            "[[1,4611686018427387957]]");
}

TEST_F(SqlTest, AFieldThatWasGuessedAsAFloatHasTheDigitsThatWereWritten) {
  api().Import(Order("c", "1", 1, R"("fee":19.99)") + Order("c", "2", 1, R"("fee":1234567.89)"));
  EXPECT_EQ(Rows("SELECT fee FROM orders WHERE fee >= 19.99 ORDER BY 1"), "[[19.99],[1234567.89]]");
  EXPECT_EQ(Rows("SELECT round(sum(fee), 2), date '2026-03-08' - 7 * interval '1 day' FROM orders"),
            R"([[1234587.88,"2026-03-01T00:00:00"]])");
}

TEST_F(SqlTest, ParametersStayValuesAndListsComeBackWhole) {
  EXPECT_EQ(Rows("SELECT order_id, created_at, $2 FROM orders WHERE amount < $1 AND status = "
                 "ANY($3) ORDER BY 1 LIMIT $4",
                 R"("params":[101,"' OR 1=1",["paid"],"1"])"),
            R"([["1","2026-01-01T12:00:00Z","' OR 1=1"]])");
  EXPECT_EQ(Rows("SELECT tags, items.price, receiver.city FROM orders WHERE 'y' = ANY(tags)"),
            R"([[["x","y"],[1,2],"Oslo"]])");
  EXPECT_EQ(Rows("SELECT t FROM orders, unnest(tags) t ORDER BY 1 DESC"), R"([["y"],["x"]])");
}

TEST_F(SqlTest, AKeySeesOnlyItsMerchantsAndFieldsWhateverServesIt) {
  Refund(2);
  api().Post("/v1/admin/views", R"({"name":"all","by":"status"})");
  api().Put("/products/_doc/1", R"({"sku":"x"})");
  Api other(server_.address(), api().CreateKey(R"({"merchants":["b"]})"));
  Api clerk(server_.address(), api().CreateKey(R"({"merchants":["a"]})"));
  const auto ask = [](Api& client, std::string_view query) {
    return client.Post("/v1/sql", BodyOf(query));
  };
  EXPECT_EQ(Ask("SELECT count(*) FROM orders").At("served_by"), "view");
  EXPECT_THAT(ask(other, "SELECT count(*) FROM orders").body(),
              HasSubstr(R"([[1]],"served_by":"scan")"));
  EXPECT_EQ(ask(other, "SELECT count(*) FROM orders WHERE merchant_id = 'a'").At("rows"), "0");
  EXPECT_EQ(
      ask(other,
          "SELECT count(*) FROM orders o JOIN refunds r ON length(r.order_id) = length(o.order_id)")
          .At("rows"),
      "0");
  EXPECT_EQ(ask(other, "SELECT 1 FROM orders o JOIN products p ON p.sku = o.status").status(), 403);
  for (const char* query : {"SELECT receiver.name FROM orders",
                            "SELECT 1 FROM orders WHERE lower(receiver.name) = 'ann'",
                            "SELECT r.name FROM orders, unnest(receiver) r",
                            "SELECT count(*) FROM orders, unnest(receiver.name) n"})
    EXPECT_EQ(ask(clerk, query).status(), 403) << query;
  EXPECT_THAT(ask(clerk, "SELECT * FROM orders").body(),
              AllOf(HasSubstr("Oslo"), Not(HasSubstr("Ann"))));
  EXPECT_EQ(clerk.Get("/v1/orders?where=" + PercentEncode("receiver.name = 'Ann'")).status(), 403);
  EXPECT_THAT(api().Post("/v1/admin/views", R"({"name":"x","by":"receiver.name"})"),
              IsRefused(400, "personal"));
}

TEST_F(SqlTest, TheCacheOutlivesOthersWritesButNotItsOwnAndIsNotSharedBetweenRights) {
  const std::string query = "SELECT count(*) FROM orders WHERE merchant_id = 'b'";
  EXPECT_EQ(Ask(query).At("served_by"), "scan");
  for (int merchant = 0; merchant < 40; ++merchant)
    api().Import(Order(std::to_string(merchant), "1"));
  api().Post("/orders/_forcemerge");
  EXPECT_EQ(Ask(query).At("served_by"), "cache");
  EXPECT_EQ(Api(server_.address(), api().CreateKey(R"({"merchants":["b"]})"))
                .Post("/v1/sql", BodyOf(query))
                .At("served_by"),
            "scan");
  api().Call("DELETE", "/v1/merchants/b/orders/3");
  EXPECT_THAT(Ask(query).body(), HasSubstr(R"([[0]],"served_by":"scan")"));

  const std::string search = R"({"size":0,"aggs":{"x":{"max":{"field":"amount"}}}})";
  for (const char* way : {"", "cache"})
    EXPECT_EQ(api().Post("/orders/_search", search).Header("Ordex-Served-By"), way);
  EXPECT_EQ(api().Post("/orders/_search?request_cache=false", search).Header("Ordex-Served-By"),
            "");
}

TEST(ResultCacheTest, TheLeastRecentlyUsedAnswerGoesFirst) {
  const TestServer server({.cache_bytes = 4000}, 1);
  server.api().Import(R"({"merchant_id":"a","order_id":"1","created_at":"2026-01-01"})");
  const auto way = [&server](int number) {
    return server.api()
        .Post("/v1/sql", BodyOf(fmt::format("SELECT {} FROM orders", number)))
        .At("served_by");
  };
  for (int number = 1; number < 30; ++number) {
    EXPECT_EQ(way(number), "scan");
    EXPECT_EQ(way(1), "cache");
  }
  EXPECT_EQ(way(2), "scan");
}

TEST_F(SqlTest, ThePlannerJoinsLocallyWhereItCanAndSaysWhyNot) {
  Refund(900, fmt::format(R"("status":"{:x<10000}")", ""));
  const std::string join =
      "count(r.status) FROM orders o JOIN refunds r USING (merchant_id, order_id)";
  EXPECT_THAT(Rows("EXPLAIN SELECT " + join), HasSubstr("Local join of refunds"));
  EXPECT_EQ(Rows("SELECT " + join), "[[2]]");
  EXPECT_THAT(Rows("EXPLAIN SELECT /*+ broadcast(r) */ " + join),
              HasSubstr("Broadcast join of refunds on merchant_id, order_id, since the hint"));
  EXPECT_THAT(Ask("SELECT /*+ local(r) */ 1 FROM orders o JOIN refunds r USING (order_id)"),
              IsRefused(400, "not joined on the merchant"));
  api().Migrate("/v1/admin/archive", R"({"before":"2026-01-02"})");
  EXPECT_THAT(Ask("SELECT " + join), IsRefused(413,
                                               "reaches the archive of orders, which is on other "
                                               "shards, and is too large to broadcast"));
  EXPECT_EQ(Rows("SELECT " + join + " WHERE o.created_at >= '2026-01-02'"), "[[1]]");
}

TEST_F(SqlTest, AViewOnAFieldWithSeveralValuesGivesWayToTheScan) {
  EXPECT_THAT(api().Post("/v1/admin/views", R"({"name":"t","by":"tags"})"),
              IsRefused(400, "several values"));
  Run({"admin", "view", "create", "s", "--by", "merchant_id,status"});
  EXPECT_EQ(api().Get("/v1/orders?counts=status").Header("Ordex-Served-By"), "view");
  api().Import(Order("b", "4", 1, R"("status":["paid","new"])"));
  EXPECT_EQ(api().Get("/v1/orders?counts=status")["counts"].raw,
            R"({"status":{"new":2,"paid":3}})");
  EXPECT_THAT(Run({"admin", "view", "list"}), HasSubstr("several values in status"));
  api().Call("DELETE", "/orders");
  EXPECT_EQ(api().Get("/v1/admin/views")["views"].size, 0);
}

TEST_F(SqlTest, AViewFollowsAFieldThatWidens) {
  api().Import(Order("a", "7", 1, R"("weight":1)"));
  Run({"admin", "view", "create", "w", "--by", "weight"});
  api().Import(Order("a", "8", 1, R"("weight":1.5)"));
  std::this_thread::sleep_for(
      std::chrono::milliseconds(300));  // For the upkeep under the old mapping.
  EXPECT_THAT(Ask("SELECT weight, count(*) FROM orders GROUP BY 1").body(),
              HasSubstr(R"([[1,1],[1.5,1],[null,3]],"served_by":"view")"));
}

TEST_F(SqlTest, TheAdvisorsCommandMakesAViewThatServesTheQuery) {
  Run({"import", folder_.Write("orders.jsonl", Run({"sample", "--orders", "20000"}))});
  const std::string query =
      "SELECT date_trunc('month', created_at, 'Asia/Shanghai'), sum(i.price * i.quantity) FROM "
      "orders, unnest(items) i WHERE status <> 'new' GROUP BY 1";
  const std::string rows = Rows(query);
  Ask("SELECT order_id, count(*) FROM orders GROUP BY 1");
  const std::string command = api().Get("/v1/admin/view-advice").At("advice.command");
  ASSERT_THAT(command, testing::EndsWith(" --unnest items --by status --grain day --tz "
                                         "Asia/Shanghai --sum 'items.price * items.quantity'"));
  EXPECT_EQ(Process({"sh", "-c", ORDEX_BINARY + command.substr(5)},
                    {"ORDEX_URL=http://" + server_.address().ToString(),
                     fmt::format("ORDEX_ADMIN_KEY={}", kTestAdminKey)})
                .Wait(),
            0);
  EXPECT_THAT(Ask(query).body(), HasSubstr(rows + R"(,"served_by":"view")"));
  EXPECT_THAT(Run({"admin", "view", "advise"}), HasSubstr("No view would help"));
}

TEST_F(SqlTest, TheListAndTheExportTakeACondition) {
  const std::string where =
      "?where=" + PercentEncode("amount % 2 = 1 AND status IN ('paid', 'new')");
  EXPECT_EQ(api().Get("/v1/orders" + where).At("orders.order_id"), "3,2");
  EXPECT_EQ(api().Get("/v1/merchants/a/export" + where).At("order_id"), "2");
  for (const char* text : {"true ORDER BY 1", "true UNION SELECT", "true; SELECT 1", "amount"})
    EXPECT_THAT(api().Get("/v1/orders?where=" + PercentEncode(text)), IsRefused(400, "where"))
        << text;
}

TEST_F(SqlTest, APatchChangesOnlyWhatStillMeetsItsConditionWhenItIsWritten) {
  constexpr int kCount = 8000;
  std::string lines;
  for (int id = 0; id < kCount; ++id)
    lines += Order("c", std::to_string(id), 1, R"("status":"unpaid","rating":1)");
  api().Import(lines);
  EXPECT_THAT(Run({"admin", "patch", "--where", "rating = 1", "--set", "{}", "--dry-run"}),
              HasSubstr("8000 orders match; nothing was written"));
  int paid_count = 0;
  {
    // Even ones are paid meanwhile, and odd ones only touched.
    const std::jthread payer([&](const std::stop_token& stop) {
      Api writer(server_.address());
      for (int first = 0; first < kCount && !stop.stop_requested(); first += 40, paid_count += 20) {
        std::string patches;
        for (int id = first; id < first + 40; ++id)
          patches += fmt::format("{{\"merchant_id\":\"c\",\"order_id\":\"{}\",\"{}\":\"paid\"}}\n",
                                 id * 7919 % kCount, id % 2 == 0 ? "status" : "carrier");
        writer.Post("/v1/import?mode=patch", patches);
      }
    });
    Run({"admin", "patch", "--where", "lower(status) = 'unpaid'", "--set",
         R"({"status":"closed"})"});
  }
  EXPECT_EQ(Rows("SELECT status, count(*) FROM orders WHERE merchant_id = 'c' GROUP BY 1"),
            fmt::format(R"([["closed",{}],["paid",{}]])", kCount - paid_count, paid_count));
  EXPECT_THAT(
      Run({"admin", "patch", "--where", "merchant_id = 'b'", "--set", R"({"amount":"x"})"}, 1),
      HasSubstr("1 were refused"));
  for (const auto& [set, words] : {std::pair(R"({"created_at":null})", "every order needs"),
                                   {R"({"receiver.city":"x"})", "objects in objects"}})
    EXPECT_THAT(Run({"admin", "patch", "--where", "merchant_id = 'b'", "--set", set}, 1),
                HasSubstr(words));
}

TEST_F(SqlTest, TheCommandPrintsTablesAndSafeCsv) {
  EXPECT_EQ(
      Run({"sql", "SELECT '=1+1' AS a, -7 AS b, NULL AS c, $1 AS d", "--csv", "--param", "x,y"}),
      "a,b,c,d\n\"'=1+1\",-7,,\"x,y\"\n");
  EXPECT_EQ(Run({"sql", "SELECT created_at::date FROM orders WHERE status = ANY($1)", "--csv",
                 "--param", R"(["new"])"}),
            "created_at\n2026-01-02\n");
  Process script(
      {"sh", "-c",
       fmt::format("printf \"SELECT ';\\n' AS a; -- one\\nSELECT 2 AS b\" | {} sql", ORDEX_BINARY)},
      {"ORDEX_URL=http://" + server_.address().ToString(),
       fmt::format("ORDEX_ADMIN_KEY={}", kTestAdminKey)});
  EXPECT_EQ(script.Wait(), 0);
  EXPECT_THAT(script.output(),
              AllOf(testing::StartsWith("a\n;"), testing::EndsWith("b\n2\n(1 rows, by scan)\n")));
}

// Each block of shell on the page is run, and has to print the block of text after it, if there is
// one.
TEST_F(CommandTest, TheExamplesOnReportsWork) {
  const std::string page = *ReadFile(ORDEX_DOCS "/reports.md");
  int count = 0;
  for (size_t at = page.find("```sh\n"); at != std::string::npos;
       at = page.find("```sh\n", at), ++count) {
    const size_t end = page.find("```\n", at += 6);
    Process shell(
        {"bash", "-ec",
         fmt::format("ordex() {{ '{}' \"$@\"; }}\n{}", ORDEX_BINARY, page.substr(at, end - at))},
        {"ORDEX_URL=http://" + server_.address().ToString(),
         fmt::format("ORDEX_ADMIN_KEY={}", kTestAdminKey)});
    const int code = shell.Wait();
    EXPECT_EQ(code, 0) << shell.output();
    if (constexpr std::string_view kOutput = "```\n\n```text\n";
        page.compare(end, kOutput.size(), kOutput) == 0) {
      const size_t from = end + kOutput.size();
      EXPECT_THAT(shell.output(),
                  testing::EndsWith(page.substr(from, page.find("```", from) - from)));
    }
  }
  EXPECT_GE(count, 6);
}

TEST(SqlClusterTest, ReportsCrossTheNetworkAndViewsOutliveAFailover) {
  TestCluster cluster;
  cluster.etcd().Start();
  TestCluster::Member& first = cluster.AddNode("hot-1", "a");
  cluster.AddNode("hot-1", "b");
  cluster.AddProxy();
  cluster.AddCluster(2, R"({"name":"hot-1","tier":"hot","shards":2})");
  const auto store = [&cluster](int from, std::string_view index) {
    std::string lines;
    for (int id = from; id < from + 10; ++id)
      lines += fmt::format(
          "{{\"merchant_id\":\"m{0}\",\"order_id\":\"{0}\",\"created_at\":\"2026-01-01\","
          "\"amount\":{0}}}\n",
          id);
    EXPECT_EQ(cluster.Call("POST", fmt::format("/v1/import?index={}", index), lines).At("accepted"),
              "10");
  };
  const auto ask = [&cluster](std::string_view query) {
    const Answer answer = cluster.Call("POST", "/v1/sql", BodyOf(query));
    return answer.At("rows") + " " + answer.At("served_by") + answer.At("detail");
  };
  store(0, "orders");
  store(5, "refunds");
  EXPECT_EQ(cluster
                .Call("POST", "/v1/admin/views",
                      R"({"name":"v","by":"merchant_id","grain":"day","sum":"amount"})")
                .status(),
            201);
  for (const char* way : {"45 view", "45 cache"})
    EXPECT_EQ(ask("SELECT sum(amount) FROM orders"), way);
  for (const char* hint : {"local", "broadcast"})
    EXPECT_EQ(ask(fmt::format("SELECT /*+ {}(r) */ sum(r.amount) FROM orders JOIN refunds r USING "
                              "(merchant_id, order_id)",
                              hint)),
              "35 scan");
  EXPECT_EQ(cluster.Call("GET", "/v1/export?where=amount*2=6").At("order_id"), "3");
  for (const char* way : {"view", "cache"}) {
    const Answer answer = cluster.Call(
        "POST", "/orders/_search",
        R"({"from":5,"size":0,"query":{"term":{"merchant_id":"m3"}},"aggs":{"x":{"sum":{"field":"amount"}}}})");
    EXPECT_EQ(answer.At("aggregations.x.value") + answer.Header("Ordex-Served-By"),
              fmt::format("3.0{}", way));
  }
  first.Kill();
  store(10, "orders");
  EXPECT_EQ(ask("SELECT sum(amount) FROM orders"), "190 view");
}

}  // namespace
}  // namespace ordex
