#include "cluster/etcd/etcd_map_store.h"
#include "cluster/migration_edits.h"
#include "cluster/remote_shards.h"
#include "tests/support/move_driver.h"
#include "tests/support/random.h"
#include "tests/support/shopkeepers.h"
#include "tests/support/test_cluster.h"
#include "tests/support/test_server.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;

constexpr std::array kPhases = {Phase::kCopying, Phase::kReplaying, Phase::kFenced, Phase::kUndoing,
                                Phase::kReleasing};
// Small pages and small moves, so that each phase takes many steps and comes round often.
constexpr uint32_t kRate = 200;
constexpr uint64_t kMaxMoveOrders = 30;

// The `round`th migration of a kind. Each has something left to move.
MigrationRequest RequestFor(MoveKind kind, int round) {
  MigrationRequest request{.kind = kind};
  if (kind == MoveKind::kArchive)
    request = ArchiveBefore(std::min(5 + (2 * round), 28), round % 2 == 0
                                                               ? std::vector<std::string>{"done"}
                                                               : std::vector<std::string>());
  if (kind == MoveKind::kMerchant) {
    request.subject = "whale";
    request.cluster = round % 3 == 2 ? "hot-1" : "other";
    request.spread = round % 3 == 1 ? 2 : 1;
  }
  if (kind == MoveKind::kReindex) {
    request.subject = "orders";
    request.definition = fmt::format(R"({{"properties":{{"amount":{{"type":"{}"}}}}}})",
                                     round % 2 == 0 ? "keyword" : "long");
  }
  request.rate = kRate;
  return request;
}

// Starts migrations of that kind until one is in the phase.
void Reach(Phase phase, MoveKind kind, int& round, MoveDriver& driver) {
  const Phase before = phase == Phase::kUndoing ? Phase::kReplaying : phase;
  while (!driver.RunUntil(before)) {
    ASSERT_LT(round, 100) << "there is nothing left to move";
    driver.Start(RequestFor(kind, round++));
  }
  if (phase == Phase::kUndoing) driver.Abort();
}

void ExpectNoneFailed(const ClusterMap& map) {
  for (const Migration& migration : map.migrations)
    EXPECT_NE(migration.state, Migration::State::kFailed) << migration.problem;
}

class MoveFaultTest : public testing::TestWithParam<MoveKind> {
 protected:
  void SetUp() override {
    cluster_.etcd().Start();
    for (const char* name : {"hot-1", "hot-1", "other", "other"}) cluster_.AddNode(name, "a");
    proxy_ = cluster_.AddProxy().address;
    cluster_.AddCluster(4, R"({"name":"hot-1","tier":"hot","shards":2})");
    keepers_.emplace(proxy_, 1);
    const char* tier = GetParam() == MoveKind::kRebalance ? "hot" : "cold";
    cluster_.AddCluster(4, fmt::format(R"({{"name":"other","tier":"{}","shards":2}})",
                                       GetParam() == MoveKind::kMerchant ? "dedicated" : tier));
    driver_.emplace(maps_, shards_, kMaxMoveOrders);
  }

  // The runner meets the dead node, and goes on once its replica has taken over.
  void KillPrimaryOf(ShardId shard) {
    const std::string name = maps_.Current()->CopiesOf(shard).primary.node;
    cluster_.Named(name).Kill();
    driver_->Step();
    ASSERT_TRUE(Eventually([&] {
      const auto map = maps_.Current();
      return std::ranges::none_of(
          map->copies, [&](const auto& entry) { return entry.second.primary.node == name; });
    }));
    // A write in doubt is settled by the promoted copy. The restarted one could not say.
    keepers_->AwaitProgress();
    cluster_.Named(name).Start();
    cluster_.AwaitSettled();
  }

  TestCluster cluster_;
  Address proxy_;
  EtcdClient etcd_{{{cluster_.etcd().address}}, nullptr};
  EtcdMapStore maps_{etcd_};
  RemoteShards shards_{maps_, {kTestSecret, "test"}};
  std::optional<MoveDriver> driver_;
  std::optional<Shopkeepers> keepers_;
};

TEST_P(MoveFaultTest, EveryAnswerIsRightThoughTheJobTheSourceAndTheTargetDieInEveryPhase) {
  Random random(static_cast<uint64_t>(GetParam()));
  int round = 0;
  for (const Phase phase : kPhases) {
    for (const std::string_view victim : {"job", "source", "target"}) {
      SCOPED_TRACE(fmt::format("the {} dies while {}", victim, NameOf(phase)));
      Reach(phase, GetParam(), round, *driver_);
      if (HasFailure()) return;
      const Move move = *maps_.Current()->move;
      if (phase != Phase::kFenced) keepers_->AwaitProgress();
      if (phase != Phase::kFenced && phase != Phase::kReplaying && !move.rebuilt && random.OneIn(2))
        driver_->Step();
      if (victim == "job") driver_->Crash();
      if (victim == "source") KillPrimaryOf(move.sources.begin()->first);
      if (victim == "target") KillPrimaryOf(move.targets.back());
    }
  }
  EXPECT_EQ(driver_->Finish().state, Migration::State::kDone);
  keepers_.reset();
  ExpectNoneFailed(*maps_.Current());
  cluster_.ExpectEqualDigests();
}

INSTANTIATE_TEST_SUITE_P(Kinds, MoveFaultTest,
                         testing::Values(MoveKind::kArchive, MoveKind::kMerchant,
                                         MoveKind::kRebalance, MoveKind::kReindex),
                         [](const auto& test) { return std::string(NameOf(test.param)); });

TEST(MoveMixTest, EveryAnswerIsRightThroughRandomMigrationsOfAllKindsOneAfterAnother) {
  Random random(7);
  TestServer server({.flush_bytes = 20'000, .settle_after = 20ms}, 2, false);
  const Shopkeepers keepers(server.address(), 7);
  ASSERT_EQ(server.api()
                .Post("/v1/admin/clusters", R"({"name":"other","tier":"dedicated","shards":2})")
                .status(),
            201);
  MoveDriver driver(server.maps(), server.shards(), 200);
  for (int round = 0; round < 40 && !HasFailure(); ++round) {
    const auto kind = static_cast<MoveKind>(random.Below(4));
    if (kind == MoveKind::kRebalance) {
      server.api().Post("/v1/admin/clusters",
                        fmt::format(R"({{"name":"c{}","tier":"{}","shards":1}})", round,
                                    random.Pick({"hot", "cold"})));
    }
    MigrationRequest request = RequestFor(
        kind, kind == MoveKind::kArchive ? round / 3 : static_cast<int>(random.Below(6)));
    request.rate = 0;
    driver.Start(request);
    while (!driver.is_over()) {
      driver.Step();
      const auto map = server.maps().Current();
      if (random.OneIn(20)) driver.Crash();
      if (!map->move || map->move->phase == Phase::kFenced) continue;
      if (random.OneIn(6)) keepers.AwaitProgress();
      if (map->move->phase < Phase::kFenced && random.OneIn(30)) driver.Abort();
    }
  }
  ExpectNoneFailed(*server.maps().Current());
}

TEST(MoveTakeoverTest, AJobThatDiesDuringTheSwitchHoldsWritesOnlyUntilItsFenceIsLifted) {
  TestCluster cluster;
  cluster.etcd().Start();
  cluster.AddNode("hot", "a");
  cluster.AddNode("cold", "a");
  // It gives up long before a request would for any other reason.
  Api proxy(cluster.AddProxy().address, kTestAdminKey, 6s);
  cluster.AddCluster(2, R"({"name":"hot","tier":"hot","shards":1})");
  cluster.AddCluster(2, R"({"name":"cold","tier":"cold","shards":1})");
  ASSERT_EQ(proxy.Put("/v1/merchants/a/orders/1", R"({"created_at":"2026-01-01"})").status(), 201);
  {
    EtcdClient etcd({{cluster.etcd().address}}, nullptr);
    EtcdMapStore maps(etcd);
    RemoteShards shards(maps, {kTestSecret, "test"});
    MoveDriver driver(maps, shards);
    driver.Start(ArchiveBefore(5));
    ASSERT_TRUE(driver.RunUntil(Phase::kFenced));
  }
  EXPECT_EQ(proxy.Call("PATCH", "/v1/merchants/a/orders/1", R"({"status":"refunded"})").status(),
            200);

  EXPECT_TRUE(
      Eventually([&] { return proxy.Get("/v1/admin/migrations/1").At("state") == "done"; }));
  EXPECT_EQ(cluster.Status().At("clusters.orders"), "1,0");
  EXPECT_EQ(proxy.Get("/v1/merchants/a/orders").At("orders.status"), "refunded");
}

}  // namespace
}  // namespace ordex
