#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "tests/support/api.h"
#include "tests/support/history.h"

namespace ordex {

// Writers and readers that keep calling the proxies about a few orders on every shard, and record
// each call as done, failed or unknown.
class Workload {
 public:
  explicit Workload(const std::vector<Address>& proxies);

  // Waits until every order has been written and read by calls that began after this one.
  void AwaitProgress();
  // Stops, reads every order once more, and checks the history of each.
  void FinishAndCheck(const Address& proxy, size_t other_orders = 0);

  [[nodiscard]] int undone_count() const { return undone_count_; }

 private:
  void Call(Api& api, size_t order, bool is_write);

  std::atomic<int64_t> next_value_ = 0;
  std::atomic<int> undone_count_ = 0;
  std::mutex mutex_;  // Guards `histories_`.
  std::vector<std::vector<Event>> histories_;
  std::vector<std::jthread> threads_;
};

}  // namespace ordex
