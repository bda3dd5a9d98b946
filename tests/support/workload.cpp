#include "tests/support/workload.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "base/text.h"
#include "tests/support/process.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr size_t kOrderCount = 12;
constexpr int kThreadsForEachProxy = 6;

}  // namespace

Workload::Workload(const std::vector<Address>& proxies) : histories_(kOrderCount) {
  for (const Address& proxy : proxies) {
    for (int i = 0; i < kThreadsForEachProxy; ++i) {
      threads_.emplace_back([this, proxy, is_writer = i % 2 == 0,
                             seed = threads_.size()](const std::stop_token& stop) {
        std::mt19937 random(seed);
        Api api(proxy, kTestAdminKey, 12s);
        while (!stop.stop_requested()) {
          Call(api, random() % kOrderCount, is_writer);
          std::this_thread::sleep_for(2ms);
        }
      });
    }
  }
}

void Workload::Call(Api& api, size_t order, bool is_write) {
  Event event{.is_write = is_write, .start = Clock::now(), .value = ++next_value_};
  const std::string merchant = fmt::format("m{}", order);
  const std::string path = fmt::format("/orders/_doc/1?routing={}", merchant);
  // Half of the reads are searches, which take another way through the proxy and the node.
  const bool is_search = !is_write && event.value % 2 == 0;
  const Answer answer =
      is_write
          ? api.Put(
                path,
                fmt::format(
                    R"({{"merchant_id":"{}","order_id":"1","created_at":"2026-01-01","amount":{}}})",
                    merchant, event.value))
          : api.Get(is_search ? "/orders/_search?version=true&routing=" + merchant : path);
  event.end = Clock::now();
  const std::string prefix = is_search ? "hits.hits." : "";
  const auto number_at = [&](const std::string& member) {
    return ParseNumber<int64_t>(answer.At(prefix + member)).value_or(0);
  };
  if (answer.status() / 100 == 2 || (answer.status() == 404 && !is_write)) {
    event.version = number_at("_version");
    if (!is_write) event.value = number_at("_source.amount");
  } else {
    const bool is_refused = answer.status() == 503 || answer.status() == -1;
    EXPECT_TRUE(is_refused || answer.status() == 0 ||
                answer.At("error.type") == "unknown_outcome_exception")
        << answer.body();
    event.outcome = is_refused ? Event::Outcome::kFailed : Event::Outcome::kUnknown;
    ++undone_count_;
  }
  const std::lock_guard lock(mutex_);
  histories_[order].push_back(event);
}

void Workload::AwaitProgress() {
  const Clock::time_point since = Clock::now();
  const auto has_done = [since](const std::vector<Event>& history, bool is_write) {
    return std::any_of(history.rbegin(), history.rend(), [&](const Event& event) {
      return event.is_write == is_write && event.outcome == Event::Outcome::kDone &&
             event.start > since;
    });
  };
  ASSERT_TRUE(Eventually([&] {
    const std::lock_guard lock(mutex_);
    return std::ranges::all_of(histories_, [&](const auto& history) {
      return has_done(history, true) && has_done(history, false);
    });
  }));
}

void Workload::FinishAndCheck(const Address& proxy, size_t other_orders) {
  for (std::jthread& thread : threads_) thread.request_stop();
  threads_.clear();
  Api api(proxy);
  size_t call_count = 0;
  for (size_t order = 0; order < kOrderCount; ++order) {
    Call(api, order, false);
    EXPECT_EQ(histories_[order].back().outcome, Event::Outcome::kDone);
    EXPECT_EQ(FindViolation(histories_[order]), "") << "the order of m" << order;
    call_count += histories_[order].size();
  }
  EXPECT_EQ(api.Get("/orders/_count").At("count"), std::to_string(kOrderCount + other_orders));
  fmt::print("{} calls, of which {} failed or had no known outcome\n", call_count,
             undone_count_.load());
}

}  // namespace ordex
