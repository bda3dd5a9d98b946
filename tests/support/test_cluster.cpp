#include "tests/support/test_cluster.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

namespace ordex {

void TestCluster::Member::Start() { process = std::make_unique<Process>(command, environment); }

void TestCluster::Member::Kill() {
  earlier_output += process->output() + "(killed)\n";
  process.reset();
}

TestCluster::TestCluster() {
  Member& etcd = members_.emplace_back(Member{.name = "etcd", .address = FreeAddress()});
  etcd.command = EtcdCommand(folder_ / "etcd", etcd.address);
}

TestCluster::~TestCluster() {
  for (Member& member : members_) {
    if (member.process != nullptr) member.Kill();
    if (testing::Test::HasFailure() && &member != &etcd())
      fmt::print("--- {}\n{}", member.name, member.earlier_output);
  }
}

TestCluster::Member& TestCluster::Add(const std::string& kind, const Address& listen,
                                      const std::vector<std::string>& flags) {
  Member& member = members_.emplace_back(Member{.name = listen.ToString(),
                                                .address = listen,
                                                .data = folder_ / std::to_string(members_.size())});
  member.to_etcd = std::make_unique<Relay>(etcd().address);
  member.environment = {std::string("ORDEX_ADMIN_KEY=") + kTestAdminKey,
                        std::string("ORDEX_CLUSTER_SECRET=") + kTestSecret};
  member.command = {ORDEX_BINARY, kind,
                    "--data",     member.data,
                    "--listen",   listen.ToString(),
                    "--etcd",     etcd_scheme_ + "://" + member.to_etcd->address().ToString()};
  member.command.insert(member.command.end(), flags.begin(), flags.end());
  return member;
}

TestCluster::Member& TestCluster::AddNode(const std::string& cluster, const std::string& zone,
                                          const std::vector<std::string>& flags) {
  Member& node = Add("node", FreeAddress(), flags);
  node.front = std::make_unique<Relay>(node.address);
  node.name = node.front->address().ToString();
  node.command.insert(node.command.end(),
                      {"--cluster", cluster, "--zone", zone, "--advertise", node.name});
  node.Start();
  return node;
}

TestCluster::Member& TestCluster::AddProxy(const std::vector<std::string>& flags) {
  Member& proxy = Add("proxy", FreeAddress(), flags);
  proxy.Start();
  proxy_ = proxy.process->AwaitAddress();
  return proxy;
}

TestCluster::Member& TestCluster::Named(const std::string& name) {
  const auto found = std::ranges::find(members_, name, &Member::name);
  Require(found != members_.end(), "the cluster has that member");
  return *found;
}

Answer TestCluster::Call(std::string method, std::string target, std::string body) {
  return Api(proxy_).Call(std::move(method), std::move(target), std::move(body));
}

void TestCluster::AddCluster(size_t node_count, const std::string& definition) {
  ASSERT_TRUE(Eventually([&] {
    return Status().All("nodes.up") == std::vector<std::string>(node_count, "true");
  })) << Status().body();
  const Answer added = Call("POST", "/v1/admin/clusters", definition);
  ASSERT_EQ(added.status(), 201) << added.body();
  AwaitSettled();
}

void TestCluster::AwaitSettled() {
  // For a whole second, since the controller may still have something in mind.
  std::string version;
  auto since = std::chrono::steady_clock::now();
  ASSERT_TRUE(Eventually([&] {
    const Answer status = Status();
    const bool is_calm = status.At("health") == "green" && status.At("settled") == "true";
    if (std::exchange(version, status.At("map_version")) != version || !is_calm)
      since = std::chrono::steady_clock::now();
    return std::chrono::steady_clock::now() - since > std::chrono::seconds(1);
  })) << Status().body();
}

void TestCluster::ExpectEqualDigests() {
  // A backup hears of the last commit with the next heartbeat.
  EXPECT_TRUE(Eventually([&] {
    const Answer status = Call("GET", "/v1/admin/status?digests=true");
    bool are_equal = status.status() == 200;
    for (const Json& cluster : status["clusters"]) {
      for (const Json& shard : cluster["shards"]) {
        are_equal &= shard["digests"].size > 1;
        for (const Json& digest : shard["digests"])
          are_equal &= digest.text == (*shard["digests"].begin()).text;
      }
    }
    return are_equal;
  })) << Call("GET", "/v1/admin/status?digests=true").body();
}

}  // namespace ordex
