#include <algorithm>
#include <csignal>
#include <thread>

#include "base/text.h"
#include "cluster/rpc/rpc_client.h"
#include "cluster/rpc/rpc_server.h"
#include "tests/support/model.h"
#include "tests/support/test_cluster.h"
#include "tests/support/test_server.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using Member = TestCluster::Member;

constexpr const char* kOrder = R"({"created_at":"2026-01-01"})";

TEST(ClusterTest, ProcessesStartInAnyOrder) {
  TestCluster cluster;
  cluster.AddProxy();
  EXPECT_EQ(cluster.Call("GET", "/healthz").status(), 200);
  EXPECT_THAT(cluster.Call("GET", "/v1/orders"), IsRefused(503, "etcd"));
  cluster.AddNode("other", "a");
  cluster.etcd().Start();
  ASSERT_TRUE(Eventually([&] { return cluster.Status().At("nodes.up") == "true"; }));
  EXPECT_THAT(cluster.Call("PUT", "/v1/merchants/a/orders/1", kOrder),
              IsRefused(503, "no hot cluster"));
  EXPECT_EQ(cluster.Call("POST", "/v1/admin/clusters", R"({"name":"hot","tier":"hot","shards":4})")
                .status(),
            201);
  EXPECT_EQ(cluster.Status().At("health"), "red");

  cluster.AddNode("hot", "a");
  EXPECT_EQ(cluster.Call("PUT", "/v1/merchants/a/orders/1", kOrder).status(), 201);
  cluster.AddNode("hot", "b");
  ASSERT_TRUE(
      Eventually([&] { return cluster.Status().All("clusters.shards.replicas").size() == 4; }));
  cluster.AwaitSettled();
  cluster.ExpectEqualDigests();
  EXPECT_EQ(cluster.Status().At("clusters.orders"), "1");
}

TEST(ClusterTest, RandomSearchesGiveTheSameAnswersAsOnOneShard) {
  TestCluster cluster;
  cluster.etcd().Start();
  for (const char* name : {"hot-1", "hot-1", "hot-2", "big"}) cluster.AddNode(name, "a");
  Api proxy(cluster.AddProxy().address);
  cluster.AddCluster(4, R"({"name":"hot-1","tier":"hot","shards":2})");
  cluster.AddCluster(4, R"({"name":"hot-2","tier":"hot","shards":2})");
  cluster.AddCluster(4, R"({"name":"big","tier":"dedicated","shards":3})");
  ASSERT_EQ(proxy.Migrate("/v1/admin/merchants/m0/move", R"({"to":"big"})").At("state"), "done");
  TestServer one_shard({}, 1);

  Random random(1);
  model::Model model(random, 800, 12);
  const std::vector<Api*> servers = {&proxy, &one_shard.api()};
  model.Write(60, servers);
  for (int round = 0; round < 30 && !HasFailure(); ++round) {
    model.Write(static_cast<int>(1 + random.Below(300)), servers);
    for (int i = 0; i < 20 && !HasFailure(); ++i) model::CheckRandomSearch(model, servers);
    model::CheckRandomWalk(model, proxy);
  }
  EXPECT_THAT(cluster.Status().All("clusters.orders"), testing::Each(testing::Ne("0")));
}

TEST(ClusterTest, ALargeMerchantSpreadsEvenlyAndItsSearchesTouchNoOtherShard) {
  TestCluster cluster;
  cluster.etcd().Start();
  Member& hot = cluster.AddNode("hot", "a");
  cluster.AddNode("big", "a");
  Api proxy(cluster.AddProxy().address);
  cluster.AddCluster(2, R"({"name":"hot","tier":"hot","shards":2})");
  cluster.AddCluster(2, R"({"name":"big","tier":"dedicated","shards":8})");
  ASSERT_EQ(proxy.Migrate("/v1/admin/merchants/whale/move", R"({"to":"big"})").At("state"), "done");
  std::string orders;
  for (int id = 0; id < 160'000; ++id) {
    orders += fmt::format(R"({{"merchant_id":"{}","order_id":"{}","created_at":"2026-01-01"}})"
                          "\n",
                          id % 4 == 0 ? "whale" : std::to_string(id % 999), id);
  }
  proxy.Import(orders);

  const std::vector<std::string> counts = cluster.Status().All("clusters.shards.orders");
  const auto [emptiest, fullest] =
      std::minmax_element(counts.begin(), counts.begin() + 8);  // All have four digits.
  fmt::print("the emptiest shard has {} orders, and the fullest {}\n", *emptiest, *fullest);
  EXPECT_LE(std::stod(*fullest), 1.1 * std::stod(*emptiest));
  hot.Kill();
  EXPECT_EQ(proxy.Get("/v1/merchants/whale/orders").At("total"), "40000");
  const Answer partial = proxy.Get("/v1/orders");
  EXPECT_THAT(partial, IsRefused(503, "shard 1 is unavailable"));
  EXPECT_EQ(partial.Header("Retry-After"), "1");
}

TEST(ClusterTest, AWriteWhoseAnswerIsLostIsAppliedOnceOrSaysThatItsOutcomeIsUnknown) {
  TestCluster cluster;
  cluster.etcd().Start();
  Member& node = cluster.AddNode("hot", "a");
  Api proxy(cluster.AddProxy().address);
  cluster.AddCluster(1, R"({"name":"hot","tier":"hot","shards":1})");
  const std::string path = "/v1/merchants/a/orders/1";
  ASSERT_EQ(proxy.Put(path, kOrder).status(), 201);

  // The request waits in the node's socket, the proxy gives up on that connection and sends it
  // again.
  node.process->Signal(SIGSTOP);
  const std::jthread waker([&] {
    std::this_thread::sleep_for(4s);
    node.process->Signal(SIGCONT);
  });
  EXPECT_EQ(proxy.Put(path, kOrder).Header("ETag"), "\"2\"");
  EXPECT_EQ(proxy.Get(path).Header("ETag"), "\"2\"");

  node.front->Cut();
  EXPECT_THAT(proxy.Put(path, kOrder),
              IsRefused(500, "may or may not have been stored on shard 1"));
}

TEST(ClusterTest, AProxyThatHasMissedChangesToTheMapNeverAnswersFromTheOldOne) {
  TestCluster cluster;
  cluster.etcd().Start();
  cluster.AddNode("hot", "a");
  const Member& lagging = cluster.AddProxy();
  Api current(cluster.AddProxy().address);
  cluster.AddCluster(1, R"({"name":"hot","tier":"hot","shards":1})");
  const Answer key = current.Post("/v1/admin/keys", R"({"all_merchants":true})");
  Api client(lagging.address, key.At("key"));
  ASSERT_TRUE(Eventually([&] { return client.Get("/v1/orders").status() == 200; }));

  lagging.to_etcd->Cut();
  ASSERT_EQ(current.Put("/v1/merchants/a/orders/1", kOrder).status(), 201);
  EXPECT_THAT(client.Get("/v1/orders"), IsRefused(503, "etcd"));
  lagging.to_etcd->Heal();
  EXPECT_EQ(client.Get("/v1/orders").At("total"), "1");

  lagging.to_etcd->Cut();
  ASSERT_EQ(current.Call("PATCH", "/v1/merchants/a/orders/1", R"({"brand_new":5})").status(), 200);
  EXPECT_EQ(client.Post("/orders/_count", R"({"query":{"term":{"brand_new":5}}})").At("count"),
            "1");
  ASSERT_EQ(current.Call("DELETE", "/v1/admin/keys/" + key.At("id")).status(), 200);
  EXPECT_TRUE(Eventually([&] { return client.Get("/v1/orders").status() == 401; }));
}

TEST(ClusterTest, AFolderOfAnotherNodeOrInstallationIsRefused) {
  TestCluster cluster;
  cluster.etcd().Start();
  Member& node = cluster.AddNode("hot", "a");
  cluster.AddProxy();
  cluster.AddCluster(1, R"({"name":"hot","tier":"hot","shards":1})");
  node.Kill();

  std::vector<std::string> renamed = node.command;
  renamed.back() = FreeAddress().ToString();
  Process impostor(renamed, node.environment);
  EXPECT_EQ(impostor.Wait(), 1);
  EXPECT_THAT(impostor.output(), HasSubstr("belongs to the node " + node.name));

  TestCluster other;
  other.etcd().Start();
  *(std::ranges::find(node.command, "--etcd") + 1) = other.etcd().address.ToString();
  node.Start();
  EXPECT_EQ(node.process->Wait(), 1);
  EXPECT_THAT(node.process->output(), HasSubstr("another installation"));
}

TEST(ClusterTest, TlsCarriesHttpRpcAndEtcd) {
  const TempFolder folder;
  const std::string cert = folder / "cert.pem";
  const std::string key = folder / "key.pem";
  ASSERT_EQ(Process({"openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1",
                     "-subj", "/CN=ordex-test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout",
                     key, "-out", cert})
                .Wait(),
            0);
  TestCluster cluster;
  std::vector<std::string>& etcd = cluster.etcd().command;
  for (std::string& flag : std::span(etcd).last(2)) flag.insert(flag.find(':'), "s");
  etcd.insert(etcd.end(), {"--cert-file", cert, "--key-file", key, "--trusted-ca-file", cert,
                           "--client-cert-auth"});
  cluster.etcd().Start();
  cluster.SetEtcdScheme("https");
  const std::vector<std::string> flags = {"--tls-cert",  cert, "--tls-key",  key,
                                          "--node-ca",   cert, "--etcd-ca",  cert,
                                          "--etcd-cert", cert, "--etcd-key", key};
  Member& node = cluster.AddNode("hot", "a", flags);
  node.front->Record();
  cluster.AddNode("hot", "b", flags);
  const Member& proxy = cluster.AddProxy(flags);

  const auto run = [&](std::vector<std::string> arguments, const std::string& host = "127.0.0.1",
                       bool trusts = true) {
    arguments.insert(arguments.begin(), ORDEX_BINARY);
    Process command(arguments, {fmt::format("ORDEX_URL=https://{}:{}", host, proxy.address.port),
                                "ORDEX_CA=" + (trusts ? cert : ""), proxy.environment[0]});
    command.Wait();
    return command.output();
  };
  ASSERT_TRUE(Eventually([&] {
    return Answer(HttpResponse{{{}, run({"admin", "status", "--json"})}}).At("nodes.up") ==
           "true,true";
  }));
  EXPECT_THAT(run({"admin", "cluster", "add", "hot", "--tier", "hot", "--shards", "2"}),
              HasSubstr("Added"));
  EXPECT_THAT(
      run({"import",
           folder.Write(
               "one.json",
               R"({"merchant_id":"a","order_id":"in-the-clear","created_at":"2026-01-01"})")}),
      HasSubstr("Stored 1"));
  EXPECT_THAT(run({"search", "a"}), HasSubstr("in-the-clear"));
  EXPECT_THAT(node.front->recorded(),
              AllOf(Not(testing::IsEmpty()), Not(HasSubstr("in-the-clear"))));
  EXPECT_THAT(run({"search", "a"}, "127.0.0.1", false), HasSubstr("not trusted"));
  EXPECT_THAT(run({"search", "a"}, "localhost"), HasSubstr("hostname mismatch"));
}

TEST(ServeTest, ClustersCanBeAddedAndANewMerchantPlacedWhileItsFirstOrdersArrive) {
  TestServer server;
  ASSERT_EQ(server.api()
                .Post("/v1/admin/clusters", R"({"name":"big","tier":"dedicated","shards":3})")
                .status(),
            201);
  for (int i = 0; i < 60; ++i) {
    const std::string path = fmt::format("/v1/merchants/m{}/orders/1", i);
    std::jthread writer([&] {
      Api client(server.address());
      std::this_thread::sleep_for(i * 1ms);
      EXPECT_EQ(client.Put(path, kOrder).status(), 201);
    });
    EXPECT_EQ(server.api()
                  .Migrate(fmt::format("/v1/admin/merchants/m{}/move", i), R"({"to":"big"})")
                  .At("state"),
              "done");
    writer.join();
    EXPECT_EQ(server.api().Get(path).status(), 200);
  }
  server.Restart();
  EXPECT_EQ(server.api().Get("/v1/orders").At("total"), "60");
  EXPECT_EQ(server.api().Get("/v1/admin/status").At("health"), "green");
}

TEST(RpcTest, TheSecretIsProvedButNeverSentAndADeadlineStopsTheWork) {
  EventLoop timers("test");
  std::atomic<bool> was_abandoned = false;
  const auto echo = [&](const RpcCall& call) -> Future<absl::StatusOr<std::string>> {
    while (call.payload == "wait" && !*call.abandoned) co_await timers.Sleep(5ms);
    was_abandoned = call.abandoned->load();
    co_return call.payload;
  };
  const auto server = *StartRpcServer({"127.0.0.1", 0}, {kTestSecret, "server"}, std::ref(echo));
  Relay relay(server->address());
  relay.Record();
  const std::string node = relay.address().ToString();
  RpcClient member({kTestSecret, "member"});
  RpcClient stranger({"another secret", "stranger"});

  auto slow = member.Call(node, Method::kGet, "wait", {2s});
  EXPECT_EQ(member.Call(node, Method::kGet, "hello", {1min}).Get().value_or("failed"), "hello");
  EXPECT_EQ(FaultOf(slow.Get().status()), Fault::kUnknownOutcome);
  EXPECT_TRUE(Eventually([&] { return was_abandoned.load(); }));
  EXPECT_THAT(
      std::string(MessageOf(stranger.Call(node, Method::kGet, "hello", {1min}).Get().status())),
      HasSubstr("ORDEX_CLUSTER_SECRET"));
  EXPECT_THAT(relay.recorded(), AllOf(HasSubstr("hello"), Not(HasSubstr(kTestSecret))));
}

}  // namespace
}  // namespace ordex
