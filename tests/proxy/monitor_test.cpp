#include <fstream>

#include "base/http_server.h"
#include "cluster/shard_client.h"
#include "tests/support/command_test.h"
#include "tests/support/move_driver.h"

namespace ordex {
namespace {

using testing::HasSubstr;

// Keeps each alert that it is told of, as "firing RULE SUBJECT".
class WebhookServer {
 public:
  [[nodiscard]] std::string url() const {
    return fmt::format("http://{}/hook?token=secret", server_->address().ToString());
  }
  [[nodiscard]] size_t Count(const std::string& alert) const {
    const std::lock_guard lock(mutex_);
    return heard_.count(alert);
  }
  [[nodiscard]] bool Await(const std::string& alert) const {
    return Eventually([&] { return Count(alert) > 0; });
  }

  std::atomic<int> status = 200;

 private:
  Future<HttpResponse> Take(HttpExchange& exchange) {
    EXPECT_TRUE((co_await exchange.ReadBody(1 << 20)).ok());
    EXPECT_EQ(exchange.request().target, "/hook?token=secret");
    HttpResponse response;
    response.status = status;
    if (response.status != 200) co_return response;
    JsonDocument json;
    const std::lock_guard lock(mutex_);
    for (const Json& alert : (**json.Parse(exchange.request().body))["alerts"]) {
      heard_.insert(
          fmt::format("{} {} {}", alert["state"].text, alert["rule"].text, alert["subject"].text));
    }
    co_return response;
  }

  mutable std::mutex mutex_;
  std::multiset<std::string> heard_;
  std::unique_ptr<TcpServer> server_ =
      *StartHttpServer({"127.0.0.1", 0}, nullptr,
                       {std::bind_front(&WebhookServer::Take, this),
                        [](const absl::Status&) { return HttpResponse(); }});
};

class MonitorTest : public testing::Test {
 protected:
  // One hot shard, 1, whose migrations run only when a test steps them.
  Api& Serve() {
    server_.emplace(NodeOptions(), 1, false, options_);
    server_->api().Import(Order("a", "1", 1) + Order("a", "2", 2) + Order("a", "3", 3));
    return server_->api();
  }

  std::string Run(std::vector<std::string> arguments, int exit_code = 0) {
    return RunCommand(server_->address(), std::move(arguments), exit_code);
  }

  // In place, as a bad disk would.
  void DamageASegment() {
    ASSERT_EQ(server_->api().Post("/_flush").status(), 200);
    const std::string folder = server_->options().data + "/shard-1/index-1/";
    std::fstream(folder + ListFolder(folder).at(0)).seekp(20).put('\xFF');
  }

  WebhookServer webhook_;
  MonitorOptions options_{
      .webhook = webhook_.url(), .alerts_every_millis = 20, .min_free_disk_percent = 0};
  std::optional<TestServer> server_;
};

TEST_F(MonitorTest, AProbeIsSeenByNoUser) {
  options_.probe_every_millis = 1;
  Api& api = Serve();
  const auto all_that_shows = [&api] {
    return api.Get("/v1/export").body() + api.Get("/_cat/indices?h=index,docs.count").body() +
           api.Get("/v1/changes").At("changes") + api.Get("/_search?size=0").At("hits.total") +
           api.Post("/v1/sql", R"({"query":"SELECT count(*) FROM orders"})").At("rows") +
           api.Get("/v1/admin/status").At("clusters.orders");
  };
  const std::string before = all_that_shows();
  EXPECT_THAT(before, Not(HasSubstr("probe")));
  for (int round = 0; round < 20; ++round) {
    const Answer check = api.Post("/v1/admin/check");
    EXPECT_EQ(check.At("shards.probe") + ' ' + check.At("shards.checksums"), "ok,ok ok,ok");
    EXPECT_EQ(all_that_shows(), before);
  }
  EXPECT_EQ(api.Get("/v1/admin/alerts").At("alerts"), "");
}

TEST_F(MonitorTest, ACheckFindsDamageThatCameAfterTheStartAndItIsNeverServed) {
  Api& api = Serve();
  DamageASegment();
  EXPECT_THAT(Run({"admin", "check", "--quick"}), HasSubstr("skipped"));
  EXPECT_THAT(Run({"admin", "check"}, 1), HasSubstr("checksum does not match"));
  EXPECT_THAT(api.Get("/v1/merchants/a/orders"), IsRefused(500, "damaged"));
  EXPECT_TRUE(webhook_.Await("firing copy_damaged shard 1"));

  server_->Restart();
  EXPECT_TRUE(Eventually([this] { return webhook_.Count("firing copy_damaged shard 1") == 2; }));
  Run({"admin", "check", "--quick"}, 1);
}

TEST_F(MonitorTest, TheScheduleFindsDamageUnasked) {
  options_.probe_every_millis = options_.verify_every_millis = 1;
  Api& api = Serve();
  DamageASegment();
  EXPECT_TRUE(webhook_.Await("firing copy_damaged shard 1"));
  ASSERT_EQ(api.Call("DELETE", "/orders").status(), 200);
  EXPECT_TRUE(webhook_.Await("resolved copy_damaged shard 1"));
}

TEST_F(MonitorTest, CopiesDifferByOneValueButNotByBeingAhead) {
  const std::array servers = {TestServer({}, 1), TestServer({}, 1)};
  const auto differ = [&servers] {
    const auto describe = [](const TestServer& server) {
      const ShardTarget target{1, 0, server.maps().Current()->version};
      return *server.shards().Describe(target, {.with_digest = true}).Get();
    };
    return CopiesDiffer(describe(servers[0]), describe(servers[1]));
  };
  for (const TestServer& server : servers) server.api().Import(Order("a", "1") + Order("a", "2"));
  servers[1].api().Post("/_flush");
  EXPECT_FALSE(differ());
  servers[0].api().Import(Order("a", "2", 1, R"("amount":1)"));
  EXPECT_FALSE(differ());
  servers[1].api().Import(Order("a", "2", 1, R"("amount":2)"));
  EXPECT_TRUE(differ());
}

TEST_F(MonitorTest, SlowQueriesAreGroupedByShapeAndKeyWithoutTheirValues) {
  options_.slow_query_millis = 0;
  options_.slow_query_count = 7;
  Api& api = Serve();
  const Answer key = api.Post("/v1/admin/keys", R"({"merchants":["a"],"scopes":["personal"]})");
  Api clerk(server_->address(), key.At("key"));
  for (const std::string name : {"secret1", "secret2"}) {
    clerk.Get("/v1/merchants/a/orders?receiver_name=" + name);
    api.Post("/orders/_search", R"({"query":{"terms":{"receiver.name":["x",")" + name + R"("]}}})");
    api.Post("/v1/sql",
             R"({"query":"SELECT amount FROM orders WHERE status = ')" + name + R"('"})");
  }
  const Answer last = api.Get("/v1/merchants/a/orders?receiver_name=secret3");
  const Answer slow = api.Get("/v1/admin/slow-queries");
  std::set<std::string> groups;
  for (const Json& group : slow["queries"])
    groups.insert(
        fmt::format("{} {} {}", group["count"].text, group["key"].text, group["shape"].text));
  EXPECT_THAT(groups, testing::UnorderedElementsAre(
                          "2 " + key.At("id") + " GET /v1/merchants/{}/orders?receiver_name",
                          "1 admin GET /v1/merchants/{}/orders?receiver_name",
                          R"(2 admin POST /{}/_search {"query":{"terms":{"receiver.name":[?]}}})",
                          "2 admin POST /v1/sql SELECT amount FROM orders WHERE status = $1"));
  EXPECT_THAT(Run({"admin", "slow"}), HasSubstr(last.Header("X-Request-Id")));
  EXPECT_TRUE(webhook_.Await("firing slow_queries queries"));
}

TEST_F(MonitorTest, AnAlertIsSentOnceWhenItStartsAndOnceWhenItEndsThoughTheWebhookWasDown) {
  options_.max_shard_orders = 2;
  options_.min_free_disk_percent = 100;
  webhook_.status = 503;
  Api& api = Serve();
  ASSERT_TRUE(Eventually([&] { return api.Get("/v1/admin/alerts")["alerts"].size == 2; }));
  EXPECT_THAT(Run({"admin", "alerts"}), AllOf(HasSubstr("has 3 orders, more than 2"),
                                              HasSubstr("HTTP 503"), Not(HasSubstr("secret"))));
  webhook_.status = 200;
  EXPECT_TRUE(webhook_.Await("firing disk_low node local"));
  api.Call("DELETE", "/v1/merchants/a/orders/1");
  EXPECT_TRUE(webhook_.Await("resolved shard_oversized shard 1"));
  EXPECT_EQ(webhook_.Count("firing shard_oversized shard 1"), 1);
  EXPECT_EQ(webhook_.Count("firing disk_low node local"), 1);
}

TEST_F(MonitorTest, AMoveThatNobodyRunsIsStuckUntilItIsPaused) {
  options_.stuck_move_millis = 50;
  Api& api = Serve();
  MoveDriver(server_->maps(), server_->shards()).Start(ArchiveBefore(3));
  EXPECT_TRUE(webhook_.Await("firing move_stuck migration 1"));
  ASSERT_EQ(api.Post("/v1/admin/migrations/1/pause").status(), 200);
  EXPECT_TRUE(webhook_.Await("resolved move_stuck migration 1"));
}

TEST_F(MonitorTest, MetricsCountRequestsUnderLabelsThatNoUserChooses) {
  Api& api = Serve();
  Api limited(server_->address(), api.CreateKey(R"({"all_merchants":true,"qps":1})"));
  while (limited.Get("/orders/_count").status() != 429) {
  }
  for (const std::string name : {"chosen1", "chosen2"}) {
    api.Get(fmt::format("/v1/merchants/{0}/orders?status={0}", name));
    api.Get("/v1/" + name);
  }
  Api scraper(server_->address(), api.CreateKey(R"({"all_merchants":true,"scopes":["metrics"]})"));
  EXPECT_EQ(scraper.Get("/v1/merchants/a/orders").status(), 403);
  EXPECT_THAT(
      scraper.Get("/metrics").body(),
      AllOf(HasSubstr(
                "ordex_request_duration_seconds_count{route=\"GET /v1/merchants/{}/orders\"} 3\n"),
            HasSubstr("ordex_request_errors_total{route=\"other\",status=\"404\"} 2\n"),
            HasSubstr("ordex_requests_shed_total{cause=\"quota\"} 1\n"),
            HasSubstr("ordex_shard_orders{cluster=\"hot-1\",shard=\"1\"} 3\n"),
            Not(HasSubstr("chosen"))));
}

}  // namespace
}  // namespace ordex
