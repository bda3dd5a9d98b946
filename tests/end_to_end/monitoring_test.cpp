#include "base/text.h"
#include "tests/support/command_test.h"
#include "tests/support/test_cluster.h"
#include "tests/support/workload.h"

namespace ordex {
namespace {

using testing::HasSubstr;

constexpr const char* kRules = ORDEX_PACKAGING "/ordex.rules.yml";

class MonitoringTest : public testing::Test {
 protected:
  // Two nodes with a copy each of one shard.
  void Start(std::string_view settings) {
    const std::vector<std::string> flags = {"--config", folder_.Write("ordex.toml", settings)};
    cluster_.etcd().Start();
    nodes_ = {&cluster_.AddNode("hot", "a", flags), &cluster_.AddNode("hot", "b", flags)};
    proxy_ = &cluster_.AddProxy(flags);
    cluster_.AddCluster(2, R"({"name":"hot","tier":"hot","shards":1})");
    ASSERT_EQ(cluster_.Call("PUT", "/orders").status(), 200);
  }

  TempFolder folder_;
  TestCluster cluster_;
  std::vector<TestCluster::Member*> nodes_;
  TestCluster::Member* proxy_ = nullptr;
};

TEST_F(MonitoringTest, PrometheusScrapesAndItsRulesNoticeALostCopy) {
  ASSERT_NO_FATAL_FAILURE(Start(""));
  Api(proxy_->address).Import(Order("a", "1") + Order("a", "2"));
  const std::string key =
      Api(proxy_->address).CreateKey(R"({"all_merchants":true,"scopes":["metrics"]})");
  const std::string metrics = Api(proxy_->address, key).Get("/metrics").body();
  Process promtool({"sh", "-c", R"(promtool check metrics <"$0" && promtool check rules "$1")",
                    folder_.Write("metrics", metrics), kRules});
  EXPECT_EQ(promtool.Wait(), 0) << promtool.output();
  for (const std::string_view line : Split(Trim(metrics), '\n'))
    EXPECT_TRUE(line.starts_with("ordex_") || line.starts_with('#')) << line;
  const std::string rules = *ReadFile(kRules);
  const std::string manual = *ReadFile(ORDEX_DOCS "/monitoring.md");
  for (size_t at = 0; (at = rules.find("ordex_", at + 1)) != std::string::npos;) {
    const size_t end = rules.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", at);
    EXPECT_THAT(metrics, testing::ContainsRegex('\n' + rules.substr(at, end - at) + "[ {]"));
  }
  for (const std::string_view line : Split(metrics, '\n')) {
    if (!line.starts_with("# TYPE ordex_")) continue;
    EXPECT_THAT(manual, HasSubstr(fmt::format("`{}`", Split(line, ' ')[2].substr(6))));
  }

  const Address address = FreeAddress();
  const std::string config =
      folder_.Write("prometheus.yml", fmt::format(R"(
global: {{scrape_interval: 1s, evaluation_interval: 1s}}
rule_files: ["{}"]
scrape_configs:
  - job_name: ordex
    authorization: {{credentials: "{}"}}
    static_configs: [{{targets: ["{}"]}}]
)",
                                                  kRules, key, proxy_->name));
  const Process prometheus({"prometheus", "--config.file=" + config,
                            "--storage.tsdb.path=" + folder_ / "tsdb",
                            "--web.listen-address=" + address.ToString()});
  const auto value_of = [&address](std::string_view query) {
    const std::vector<std::string> pair =
        Api(address).Get("/api/v1/query?query=" + PercentEncode(query)).All("data.result.value");
    return pair.size() == 2 ? pair[1] : "";
  };
  ASSERT_TRUE(Eventually([&] { return value_of("sum(ordex_shard_orders)") == "2"; }))
      << prometheus.output();
  EXPECT_EQ(value_of("count(ordex_copy_lag_writes)"), "2");
  EXPECT_EQ(value_of(R"(count(ALERTS{alertname!="OrdexDiskLow"}))"), "");
  nodes_[0]->Kill();
  EXPECT_TRUE(
      Eventually([&] { return value_of(R"(count(ALERTS{alertname="OrdexCopyLost"}))") == "1"; }));
}

TEST_F(MonitoringTest, ChecksRaiseNoFalseAlarmUnderWritesAndAlertsFollowLostNodes) {
  ASSERT_NO_FATAL_FAILURE(
      Start("alerts = {every = '50ms', min_free_disk_percent = 0, slow_queries = 9999}\n"
            "check.probe_every = '50ms'"));
  Workload workload({proxy_->address});
  workload.AwaitProgress();
  for (int round = 0; round < 30; ++round) {
    const Answer check = cluster_.Call("POST", "/v1/admin/check");
    ASSERT_EQ(check.At("ok") + ' ' + check.At("shards.copies"), "true ok") << check.body();
  }
  workload.FinishAndCheck(proxy_->address);

  const auto await_alerts = [this](std::string_view rules) {
    EXPECT_TRUE(Eventually([&] {
      return cluster_.Call("GET", "/v1/admin/alerts").At("alerts.rule") == rules;
    })) << cluster_.Call("GET", "/v1/admin/alerts").body();
  };
  nodes_[0]->Kill();
  await_alerts("copy_lost");
  EXPECT_THAT(RunCommand(proxy_->address, {"admin", "check"}, 1), HasSubstr("only 1 of 2"));
  nodes_[1]->Kill();
  await_alerts("copy_lost,probe_failed");
  for (TestCluster::Member* node : nodes_) node->Start();
  await_alerts("");
}

TEST_F(MonitoringTest, ARequestsIdReachesTheNodesLogsWhichHaveNoKeyAndNoPersonalValue) {
  ASSERT_NO_FATAL_FAILURE(Start("log = {format = 'json', level = 'debug', slow_query = '0ms'}"));
  const std::string key =
      Api(proxy_->address).CreateKey(R"({"merchants":["a"],"scopes":["read","write","personal"]})");
  Api api(proxy_->address, key);
  const std::array answers = {
      api.Put("/v1/merchants/a/orders/3", Order("a", "3", 1, R"("receiver":{"name":"hidden"})")),
      api.Put("/v1/merchants/a/orders/4", Order("a", "4", 1, R"("amount":"hidden")")),
      api.Get("/v1/merchants/a/orders?receiver_name=hidden"),
      api.Post("/orders/_search",
               R"({"aggs":{"hidden":{"filters":{"filters":{"hidden":{"match_all":{}}}}}}})"),
      api.Post("/orders/_search?q=receiver.name:hidden"),
      api.Post("/v1/sql",
               R"({"query":"SELECT 1 FROM orders WHERE receiver.name = 'hidden' -- hidden"})"),
      api.Post("/orders/_search", R"({"query":{"term":{"receiver.name":"hidden"}}})")};
  api.Get("/hidden/hidden/hidden?hidden");

  const std::string nodes = nodes_[0]->process->output() + nodes_[1]->process->output();
  for (const Answer& answer : answers) {
    const std::string id = fmt::format(R"("request_id":"{}")", answer.Header("X-Request-Id"));
    EXPECT_THAT(proxy_->process->output(), HasSubstr(id));
    EXPECT_THAT(nodes, HasSubstr(id)) << answer.body();
  }
  const std::string all = proxy_->process->output() + nodes;
  for (const std::string secret : {key.c_str(), kTestAdminKey, kTestSecret, "hidden"})
    EXPECT_THAT(all, Not(HasSubstr(secret)));
  for (const std::string_view line : Split(Trim(all), '\n'))
    EXPECT_TRUE(JsonDocument().ParseObject(line).ok()) << line;
}

}  // namespace
}  // namespace ordex
