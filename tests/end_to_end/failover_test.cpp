#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>

#include "tests/support/test_cluster.h"
#include "tests/support/workload.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;
using Member = TestCluster::Member;

// Every test runs writers and readers through its faults, and ends by checking their history and
// that all copies are equal.
class FailoverTest : public testing::Test {
 protected:
  // One node in each zone named.
  void Start(const std::vector<std::string>& zones, int shard_count, int replica_count = 1,
             const std::vector<std::string>& flags = {}) {
    cluster_.etcd().Start();
    for (const std::string& zone : zones) nodes_.push_back(&cluster_.AddNode("hot", zone, flags));
    proxies_ = {&cluster_.AddProxy(), &cluster_.AddProxy()};
    cluster_.AddCluster(zones.size(),
                        fmt::format(R"({{"name":"hot","tier":"hot","shards":{},"replicas":{}}})",
                                    shard_count, replica_count));
    ASSERT_EQ(cluster_.Call("PUT", "/orders").status(), 200);
    workload_.emplace(std::vector{proxies_[0]->address, proxies_[1]->address});
    workload_->AwaitProgress();
  }

  void TearDown() override {
    if (!workload_ || HasFatalFailure()) return;
    Settle();
    workload_->FinishAndCheck(proxies_[1]->address);
    cluster_.ExpectEqualDigests();
  }

  void Settle() {
    cluster_.AwaitSettled();
    workload_->AwaitProgress();
  }

  // Of the first shard.
  Member& Primary() {
    return cluster_.Named(cluster_.Status().All("clusters.shards.primary").at(0));
  }
  Member& Backup() {
    return cluster_.Named(cluster_.Status().All("clusters.shards.replicas").at(0));
  }

  // Waits until the node is in no shard's in-sync set.
  void AwaitRemoval(const Member& node) {
    ASSERT_TRUE(Eventually([&] {
      const Answer status = cluster_.Status();
      const std::string copies =
          status.At("clusters.shards.primary") + status.At("clusters.shards.replicas");
      return status.status() == 200 && !copies.contains(node.name);
    }));
    workload_->AwaitProgress();
  }

  void KillAndRestart(Member& node) {
    node.Kill();
    AwaitRemoval(node);
    node.Start();
    Settle();
  }

  void PauseAndResume(Member& node) {
    node.process->Signal(SIGSTOP);
    AwaitRemoval(node);
    node.process->Signal(SIGCONT);
    Settle();
  }

  TestCluster cluster_;
  std::vector<Member*> nodes_;
  std::vector<Member*> proxies_;
  std::optional<Workload> workload_;
};

TEST_F(FailoverTest, APrimaryIsKilled) {
  ASSERT_NO_FATAL_FAILURE(Start({"a", "b"}, 1));
  for (int round = 0; round < 2; ++round) KillAndRestart(Primary());
}

TEST_F(FailoverTest, APrimaryIsPausedAndComesBackDeposed) {
  ASSERT_NO_FATAL_FAILURE(Start({"a", "b"}, 1));
  for (int round = 0; round < 2; ++round) PauseAndResume(Primary());
}

TEST_F(FailoverTest, ABackupIsKilledAndThenPaused) {
  ASSERT_NO_FATAL_FAILURE(Start({"a", "b"}, 1));
  KillAndRestart(Backup());
  PauseAndResume(Backup());
}

TEST_F(FailoverTest, AProxyIsKilledAndThenPaused) {
  ASSERT_NO_FATAL_FAILURE(Start({"a", "b"}, 2));
  proxies_[0]->Kill();
  workload_->AwaitProgress();
  proxies_[0]->Start();
  EXPECT_TRUE(
      Eventually([&] { return Api(proxies_[0]->address).Get("/orders/_count").status() == 200; }));
  // It wakes with a map that names a primary that has since been replaced.
  proxies_[0]->process->Signal(SIGSTOP);
  KillAndRestart(Primary());
  proxies_[0]->process->Signal(SIGCONT);
}

TEST_F(FailoverTest, APrimaryIsCutOffFromEtcdAndThenFromItsBackupToo) {
  ASSERT_NO_FATAL_FAILURE(Start({"a", "b"}, 1));
  Member& primary = Primary();
  Member& backup = Backup();
  primary.to_etcd->Cut();
  EXPECT_EQ(cluster_.Call("POST", "/v1/admin/keys", R"({"all_merchants":true})").status(), 201);
  workload_->AwaitProgress();
  EXPECT_EQ(workload_->undone_count(), 0);

  // The first proxy cannot hear of the promotion from etcd, so it goes on asking the old primary.
  proxies_[0]->to_etcd->Cut();
  backup.front->Cut(primary.name);
  AwaitRemoval(primary);
  EXPECT_TRUE(
      Eventually([&] { return Api(proxies_[0]->address).Get("/orders/_count").status() == 200; }));
  for (Relay* relay : {primary.to_etcd.get(), proxies_[0]->to_etcd.get(), backup.front.get()})
    relay->Heal();
}

TEST_F(FailoverTest, APrimaryIsCutOffFromItsBackups) {
  ASSERT_NO_FATAL_FAILURE(Start({"a", "b", "c"}, 1, 2));
  const std::string primary = Primary().name;
  for (Member* node : nodes_) node->front->Cut(primary);
  EXPECT_TRUE(Eventually([&] { return cluster_.Status().At("health") == "yellow"; }));
  workload_->AwaitProgress();
  for (Member* node : nodes_) node->front->Heal();
}

TEST_F(FailoverTest, AZoneIsLost) {
  ASSERT_NO_FATAL_FAILURE(Start({"a", "a", "b", "b"}, 4));
  EXPECT_EQ(cluster_.Status().At("nodes.primaries"), "1,1,1,1");
  for (Member* member : {nodes_[0], nodes_[1], proxies_[0]}) member->Kill();
  AwaitRemoval(*nodes_[0]);
  AwaitRemoval(*nodes_[1]);
  EXPECT_EQ(cluster_.Call("POST", "/v1/admin/zones/b/drain").status(), 409);
  for (Member* member : {nodes_[0], nodes_[1], proxies_[0]}) member->Start();
}

TEST_F(FailoverTest, ReadsAndWritesGoOnThroughAnEtcdOutage) {
  ASSERT_NO_FATAL_FAILURE(Start({"a", "b"}, 2));
  cluster_.etcd().Kill();
  EXPECT_EQ(cluster_.Call("POST", "/v1/admin/keys", R"({"all_merchants":true})").status(), 503);
  std::this_thread::sleep_for(5s);  // Longer than any lease.
  EXPECT_THAT(cluster_.Status().At("problem"), testing::HasSubstr("etcd is unavailable"));
  workload_->AwaitProgress();
  EXPECT_EQ(workload_->undone_count(), 0);
  cluster_.etcd().Start();
  KillAndRestart(Primary());
}

TEST_F(FailoverTest, EveryNodeIsKilledAtOnce) {
  ASSERT_NO_FATAL_FAILURE(Start({"a", "b"}, 4));
  for (int round = 0; round < 2; ++round) {
    for (Member* node : nodes_) node->process->Signal(SIGKILL);
    for (Member* node : nodes_) node->Kill();
    for (Member* node : nodes_) node->Start();
    Settle();
  }
}

TEST_F(FailoverTest, ALostCopyIsRebuiltOnAnotherNodeWithNoOperator) {
  ASSERT_NO_FATAL_FAILURE(Start({"a", "b", "c"}, 3, 1, {"--rebuild-after", "1"}));
  nodes_[0]->Kill();
  AwaitRemoval(*nodes_[0]);
  Settle();
  EXPECT_THAT(cluster_.Status().All("nodes.copies"), testing::UnorderedElementsAre("0", "3", "3"));
}

TEST_F(FailoverTest, APrimaryThatComesBackWithAnEmptyFolderIsOnlyANewCopy) {
  ASSERT_NO_FATAL_FAILURE(Start({"a", "b"}, 1));
  Member& primary = Primary();
  Member& backup = Backup();
  backup.process->Signal(SIGSTOP);  // So that for a while the empty node is the only one to answer.
  primary.Kill();
  Discard(primary.data);
  primary.Start();
  const Answer search = cluster_.Call("GET", "/orders/_search");
  EXPECT_EQ(search.status(), 503);
  EXPECT_THAT(search.body(), testing::HasSubstr("shard 1 is unavailable"));
  backup.process->Signal(SIGCONT);
}

TEST_F(FailoverTest, ADamagedCopyIsRebuiltFromAnother) {
  ASSERT_NO_FATAL_FAILURE(Start({"a", "b"}, 1));
  Member& primary = Primary();
  const std::string folder = primary.data + "/shard-1/index-1/";
  // A flush that comes before the workload's first write makes no file.
  ASSERT_TRUE(Eventually([&] {
    return cluster_.Call("POST", "/_flush").status() == 200 && !ListFolder(folder).empty();
  }));
  primary.Kill();
  ASSERT_TRUE(WriteFileDurably(folder + ListFolder(folder).at(0), "damaged").ok());
  primary.Start();
  Settle();
  EXPECT_THAT(primary.process->output(), testing::HasSubstr("checksum does not match"));
}

TEST_F(FailoverTest, DrainingANodeOrAZoneFailsNoRequest) {
  ASSERT_NO_FATAL_FAILURE(Start({"a", "b", "c"}, 3));
  for (const std::string& what : {"nodes/" + nodes_[0]->name, std::string("zones/b")}) {
    ASSERT_EQ(cluster_.Call("POST", "/v1/admin/" + what + "/drain").status(), 200);
    AwaitRemoval(*nodes_[what.starts_with("nodes") ? 0 : 1]);
    Settle();
    ASSERT_EQ(cluster_.Call("POST", "/v1/admin/" + what + "/undrain").status(), 200);
    Settle();
  }
  EXPECT_EQ(cluster_.Status().At("nodes.copies"), "2,2,2");
  EXPECT_EQ(workload_->undone_count(), 0);
}

}  // namespace
}  // namespace ordex
