#include <csignal>
#include <thread>

#include "base/text.h"
#include "tests/support/faulty_disk.h"
#include "tests/support/process.h"
#include "tests/support/relay.h"
#include "tests/support/test_server.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;
using Amounts = std::map<std::string, int64_t>;  // By order id. A deleted order has none.

// One merchant's writer, which knows what each of its orders may be: as its last acknowledged write
// left it, or as a later one whose outcome it never learned.
class Writer {
 public:
  Writer(std::string merchant, bool sends_events)
      : merchant_(std::move(merchant)), sends_events_(sends_events) {}

  // The status of the reply.
  int WriteOne(Api& api) {
    ++step_;
    const std::string id = std::to_string(step_ % 61);
    const int64_t amount = !sends_events_ && step_ % 5 == 0 ? kDeleted : step_;
    const int status = Send(api, id, amount).status();
    std::set<int64_t>& possible = possible_.try_emplace(id, std::set{kDeleted}).first->second;
    if (status / 100 == 2 || status == 404) {
      possible = {amount};
      ++acknowledged_;
    } else if (status == 0 || status == 500 || (status == 503 && sends_events_)) {
      possible.insert(amount);
    } else {
      EXPECT_THAT(status, testing::AnyOf(-1, 503));
    }
    return status;
  }

  // Unless it has restarted, a server may still come to have a write whose outcome is unknown.
  void Check(Api& api, bool has_restarted) {
    const Answer list =
        api.Get(fmt::format("/v1/merchants/{}/orders?limit=500&fields=order_id,amount", merchant_));
    ASSERT_EQ(list.status(), 200) << list.body();
    Amounts found;
    for (const Json& order : list["orders"]) {
      EXPECT_TRUE(
          found.emplace(order["order_id"].text, *ParseNumber<int64_t>(order["amount"].text)).second)
          << "listed twice: " << order.raw;
    }
    EXPECT_EQ(list.At("total"), std::to_string(found.size()));
    for (auto& [id, possible] : possible_) {
      const int64_t amount = found.contains(id) ? found[id] : kDeleted;
      EXPECT_THAT(possible, testing::Contains(amount)) << merchant_ << " " << id;
      if (has_restarted) possible = {amount};
    }
  }

  [[nodiscard]] int64_t acknowledged() const { return acknowledged_; }

 private:
  static constexpr int64_t kDeleted = 0;

  Answer Send(Api& api, const std::string& id, int64_t amount) const {
    const std::string path = fmt::format("/v1/merchants/{}/orders/{}", merchant_, id);
    if (amount == kDeleted) return api.Call("DELETE", path);
    // Some span blocks of the log.
    const std::string order =
        fmt::format(R"({{"created_at":"2026-01-{:02}","amount":{},"note":"{:x<{}}"}})",
                    1 + (std::stoi(id) % 28), amount, "", amount % 16 == 0 ? 40'000 : 9);
    if (!sends_events_) return api.Put(path, order);
    return api.Call(
        "POST", "/v1/events",
        fmt::format(R"({{"merchant_id":"{}","order_id":"{}","source":"s","version":{},"set":{}}})",
                    merchant_, id, amount, order),
        {{"Prefer", "respond-async"}});
  }

  std::string merchant_;
  bool sends_events_;
  int64_t step_ = 0;
  int64_t acknowledged_ = 0;
  std::map<std::string, std::set<int64_t>> possible_;
};

// A real `serve` on a faulty disk, with writers, flushes, a view and one move after another.
class CrashTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(Start());
    api_.Import(Order("z", "0", 1, R"("amount":1)"));
    ASSERT_EQ(
        api_.Post("/v1/admin/clusters", R"({"name":"own","tier":"dedicated","shards":2})").status(),
        201);
    ASSERT_EQ(api_.Post("/v1/admin/views", R"({"name":"v","by":["merchant_id"],"sum":["amount"]})")
                  .status(),
              201);
    ASSERT_EQ(api_.Call("PATCH", "/v1/admin/buffer", R"({"window":"30ms"})").status(), 200);
  }

  void TearDown() override {
    if (HasFailure() && server_ != nullptr) fmt::print("{}", server_->output());
  }

  // False if it died first.
  bool Start() {
    std::vector<std::string> environment = disk_.environment();
    environment.push_back(std::string("ORDEX_ADMIN_KEY=") + kTestAdminKey);
    server_ = std::make_unique<Process>(
        std::vector<std::string>{ORDEX_BINARY, "serve", "--data", disk_.path() + "/data",
                                 "--listen", address_.ToString()},
        environment);
    EXPECT_TRUE(Eventually(
        [this] { return server_->has_ended() || api_.Get("/healthz").status() == 200; }));
    return !server_->has_ended();
  }

  void Kill() {
    server_->Signal(SIGKILL);
    EXPECT_EQ(server_->Wait(), 128 + SIGKILL) << server_->output();
  }

  void StartAMove() {
    const std::string merchant = random_.Pick({"a", "b", "c"});
    switch (random_.Below(4)) {
      case 0:
        api_.Post("/v1/admin/archive",
                  fmt::format(R"({{"before":"2026-01-{:02}"}})", 2 + random_.Below(9)));
        break;
      case 1: api_.Post("/v1/admin/indexes/orders/reindex", R"({"mapping":{}})"); break;
      default:
        api_.Post("/v1/admin/merchants/" + merchant + "/move",
                  fmt::format(R"({{"to":"{}"}})", random_.Pick({"own", "hot-1"})));
    }
  }

  // Keeps all of that going until `is_over`.
  void Work(const std::function<bool()>& is_over) {
    std::vector<std::jthread> threads;
    threads.reserve(writers_.size());
    for (Writer& writer : writers_) {
      threads.emplace_back([this, &writer](const std::stop_token& stop) {
        for (Api api(address_); !stop.stop_requested(); std::this_thread::sleep_for(1ms))
          writer.WriteOne(api);
      });
    }
    EXPECT_TRUE(Eventually([&] {
      const Answer status = api_.Get("/v1/admin/status");
      if (status.status() == 200 && status["migration"].is_null()) StartAMove();
      if (random_.OneIn(4)) api_.Post("/_flush");
      api_.Post("/v1/sql", kReport);
      return is_over();
    }));
  }

  void Check(bool has_restarted) {
    ASSERT_TRUE(
        Eventually([this] { return api_.Get("/v1/admin/buffer").At("waiting_events") == "0"; }));
    for (Writer& writer : writers_) writer.Check(api_, has_restarted);
    const Answer sums =
        api_.Post("/orders/_search?size=0", R"({"aggs":{"a":{"sum":{"field":"amount"}}}})");
    EXPECT_EQ(std::stod(api_.Post("/v1/sql", kReport).At("rows")),
              std::stod(sums.At("aggregations.a.value")));
  }

  void RestartAndCheck() {
    disk_.Mend();
    disk_.KillAt(0, "");
    ASSERT_TRUE(Start()) << server_->output();
    Check(true);
    EXPECT_THAT(server_->output(), testing::Not(testing::HasSubstr("[error]")));
  }

  bool TakesWrites() {
    return std::ranges::all_of(writers_, [this](Writer& writer) {
      const int status = writer.WriteOne(api_);
      return status / 100 == 2 || status == 404;
    });
  }

  static constexpr const char* kReport = R"({"query":"SELECT sum(amount) FROM orders"})";

  Random random_{1};
  FaultyDisk disk_;
  const Address address_ = FreeAddress();
  Api api_{address_};
  std::unique_ptr<Process> server_;
  std::vector<Writer> writers_ = {{"a", false}, {"b", false}, {"c", true}};
};

// ORDEX_CRASHES=N sets how many.
TEST_F(CrashTest, NoAcknowledgedWriteIsLostRepeatedOrUndeleted) {
  struct Point {
    const char* name;
    const char* events;
    int64_t max_count;
  };
  constexpr std::array kPoints = {
      Point{"a log write or sync", R"(ordex-write.*\.log)", 300},
      Point{"a flush", R"(ordex-(work|flush|read).*(\.segment|index-\d+$))", 30},
      Point{"a merge", "ordex-merge", 12},
      Point{"the buffer", "ordex-spool", 9},
      Point{"a change of a move's phase", "ordex-migrate", 40},
      Point{"a restart", ".", 40},
      Point{"any event", ".", 1500},
      Point{"a failed sync", "", 0},
      Point{"a full disk", "", 0},
  };
  const char* wanted = std::getenv("ORDEX_CRASHES");  // NOLINT(concurrency-mt-unsafe)
  const size_t count = wanted != nullptr ? std::stoul(wanted) : 4 * kPoints.size();
  size_t crash = 0;
  for (; crash < count && !HasFailure(); ++crash) {
    const Point& point = kPoints[crash % kPoints.size()];
    SCOPED_TRACE(fmt::format("crash {}, at {}", crash, point.name));
    Kill();
    disk_.KillAt(point.max_count > 0 ? 1 + random_.Below(point.max_count) : 0, point.events);
    if (point.max_count > 0) {
      if (Start()) Work([this] { return server_->has_ended(); });
    } else {
      ASSERT_TRUE(Start());
      const auto after = [](std::chrono::milliseconds time) {
        return [end = std::chrono::steady_clock::now() + time] {
          return std::chrono::steady_clock::now() > end;
        };
      };
      Work(after(random_.Below(200) * 1ms));
      point.name == std::string_view("a full disk") ? disk_.Fill(false) : disk_.FailNextSync();
      Work(after(200ms));
    }
    Kill();
    if (!random_.OneIn(5)) disk_.CutPower(random_);
    ASSERT_NO_FATAL_FAILURE(RestartAndCheck());
  }
  int64_t acknowledged = 0;
  for (const Writer& writer : writers_) acknowledged += writer.acknowledged();
  const Answer moves = api_.Get("/v1/admin/migrations");
  fmt::print("{} crashes, {} acknowledged writes, {} moves\n", crash, acknowledged,
             moves.All("migrations.id").back());
  EXPECT_GT(acknowledged, 100);
  EXPECT_THAT(moves.All("migrations.state"),
              testing::AllOf(testing::Contains("done"), testing::Not(testing::Contains("failed"))));
}

TEST_F(CrashTest, AFullDiskRefusesWritesServesReadsAndRecoversByItself) {
  for (const bool shows : {true, false}) {
    SCOPED_TRACE(shows);
    ASSERT_TRUE(TakesWrites());
    ASSERT_NO_FATAL_FAILURE(Check(false));
    disk_.Fill(shows);
    ASSERT_TRUE(Eventually([this] { return !TakesWrites(); }));
    EXPECT_THAT(api_.Put("/v1/merchants/z/orders/0", Order("z", "0", 1, R"("amount":2)")),
                IsRefused(503, "is full"));
    EXPECT_EQ(writers_[2].WriteOne(api_), 503);
    EXPECT_EQ(api_.Get("/v1/merchants/z/orders").At("orders.amount"), "1");
    disk_.Mend();
    ASSERT_TRUE(Eventually([this] { return TakesWrites(); }));
    ASSERT_NO_FATAL_FAILURE(Check(false));
  }
  Kill();
  disk_.CutPower(random_);
  RestartAndCheck();
}

}  // namespace
}  // namespace ordex
