#include <csignal>
#include <ranges>

#include "tests/support/feed_consumer.h"
#include "tests/support/random.h"
#include "tests/support/test_cluster.h"
#include "tests/support/test_server.h"
#include "tests/support/workload.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Member = TestCluster::Member;

// Keeps adding an order and deleting the oldest. It repeats each write until it is acknowledged, so
// it knows what any list must have. It also follows the feed.
class Auditor {
 public:
  static constexpr int kOrders = 400;

  explicit Auditor(const Address& proxy) : api_(proxy, kTestAdminKey, 12s) {
    std::string lines;
    for (int id = 0; id < kOrders; ++id) lines += OrderOf(id);
    api_.Import(lines);
    feed_.Export(api_);
    thread_ = std::jthread([this](const std::stop_token& stop) {
      for (; !stop.stop_requested() && !testing::Test::HasFailure();
           std::this_thread::sleep_for(50ms))
        Step();
    });
  }

  void Stop() { thread_ = {}; }

  // Requires: nobody writes any more.
  void Check() {
    feed_.ExpectToCatchUp(api_);
    fmt::print("{} orders were added and deleted, and {} lists checked\n", oldest_, list_count_);
    EXPECT_GT(list_count_, 0);
  }

 private:
  static std::string OrderOf(int id) {
    return Order(fmt::format("b{}", id % 4), std::to_string(id), 2 + (id % 27),
                 fmt::format(R"("amount":{},"channel":"b")", id));
  }
  static std::string PathOf(int id) {
    return fmt::format("/v1/merchants/b{}/orders/{}", id % 4, id);
  }

  void Step() {
    const int newest = oldest_ + kOrders;
    EXPECT_TRUE(
        Eventually([&] { return api_.Put(PathOf(newest), OrderOf(newest)).status() / 100 == 2; }));
    EXPECT_TRUE(Eventually([&] {
      const int status = api_.Call("DELETE", PathOf(oldest_)).status();
      return status == 200 || status == 404;
    }));
    ++oldest_;
    feed_.Poll(api_, 200, true);
    const Answer list = api_.Get("/v1/orders?channel=b&sort=amount&limit=500&fields=amount");
    if (list.status() <= 0 || list.status() == 503) return;
    EXPECT_EQ(list.At("orders.amount"),
              fmt::format("{}", fmt::join(std::views::iota(oldest_, newest + 1), ",")))
        << list.status();
    ++list_count_;
  }

  Api api_;
  FeedConsumer feed_{"/v1"};
  int oldest_ = 0;
  int list_count_ = 0;
  std::jthread thread_;
};

class ChaosTest : public testing::Test {
 protected:
  void SetUp() override {
    cluster_.etcd().Start();
    members_ = {&cluster_.etcd()};
    for (const char* name : {"hot", "hot", "hot", "own", "own", "cold", "cold"})
      members_.push_back(&cluster_.AddNode(name, "a", {"--rebuild-after", "3"}));
    for (int i = 0; i < 2; ++i)
      proxies_.push_back(members_.emplace_back(&cluster_.AddProxy())->address);
    cluster_.AddCluster(7, R"({"name":"hot","tier":"hot","shards":3})");
    cluster_.AddCluster(7, R"({"name":"own","tier":"dedicated","shards":2})");
    cluster_.AddCluster(7, R"({"name":"cold","tier":"cold","shards":1})");
  }

  // Slowly, so that faults meet every phase. The workload's own orders are of January 1.
  void KeepMoving(bool may_archive) {
    const Answer status = cluster_.Status();
    if (status.status() != 200 || !status["migration"].is_null()) return;
    const int64_t kind = random_.Below(may_archive ? 6 : 5);
    if (kind == 5) {
      cluster_.Call("POST", "/v1/admin/archive", R"({"before":"2026-01-15","rate":100})");
    } else if (kind == 4) {
      cluster_.Call("POST", "/v1/admin/indexes/orders/reindex", R"({"mapping":{},"rate":100})");
    } else {
      cluster_.Call(
          "POST", fmt::format("/v1/admin/merchants/{}{}/move", random_.Pick({"b", "b", "m"}), kind),
          fmt::format(R"({{"to":"{}","rate":50}})", random_.Pick({"hot", "own"})));
    }
  }

  // Returns what mends it.
  std::function<void()> Harm(Member& victim) {
    const int64_t kind = random_.Below(victim.front != nullptr     ? 5
                                       : victim.to_etcd != nullptr ? 3
                                                                   : 2);
    if (kind == 0) {
      victim.Kill();
      return [&victim] { victim.Start(); };
    }
    if (kind == 1) {
      victim.process->Signal(SIGSTOP);
      return [&victim] { victim.process->Signal(SIGCONT); };
    }
    Relay& link = kind == 2 ? *victim.to_etcd : *victim.front;
    link.Cut(kind == 4 ? members_[1 + random_.Below(7)]->name : "");
    return [&link] { link.Heal(); };
  }

  Random random_{1};
  TestCluster cluster_;
  std::vector<Member*> members_;
  std::vector<Address> proxies_;
};

// ORDEX_CHAOS_SECONDS=N sets for how long.
TEST_F(ChaosTest, EveryHistoryListAndFeedIsRightThroughMovesUnderKillsPausesAndPartitions) {
  const char* wanted = std::getenv("ORDEX_CHAOS_SECONDS");  // NOLINT(concurrency-mt-unsafe)
  const std::chrono::seconds length(wanted != nullptr ? std::stoi(wanted) : 30);
  Auditor auditor(proxies_[0]);
  Workload workload(proxies_);
  int fault_count = 0;
  for (const auto end = Clock::now() + length; Clock::now() < end && !HasFailure();) {
    KeepMoving(end - Clock::now() < length / 3);
    std::this_thread::sleep_for(random_.Below(1000) * 1ms);
    std::vector<std::function<void()>> mends;
    for (Member* victim : std::set{random_.Pick(members_), random_.Pick(members_)}) {
      mends.push_back(Harm(*victim));
      ++fault_count;
      std::this_thread::sleep_for(random_.Below(2500) * 1ms);
    }
    for (const auto& mend : mends) mend();
    workload.AwaitProgress();
  }
  EXPECT_TRUE(Eventually([this] {
    return cluster_.Status().At("health") == "green" && cluster_.Status()["migration"].is_null();
  }));
  cluster_.AwaitSettled();
  auditor.Stop();
  workload.FinishAndCheck(proxies_[1], Auditor::kOrders);
  auditor.Check();
  cluster_.ExpectEqualDigests();
  const Answer moves = cluster_.Call("GET", "/v1/admin/migrations");
  EXPECT_THAT(moves.All("migrations.state"), testing::Each("done")) << moves.body();
  fmt::print("{} faults, {} moves\n", fault_count, moves.All("migrations.id").back());
}

}  // namespace
}  // namespace ordex
