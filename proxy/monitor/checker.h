#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>

#include "base/async_mutex.h"
#include "proxy/monitor/monitor_options.h"
#include "proxy/monitor/shard_check.h"

namespace ordex {

// Checks shards, when asked and on a schedule, and remembers the latest results. Thread-safe.
class Checker {
 public:
  using Results = std::map<ShardId, ShardCheck>;

  // `probe_id` must be this proxy's alone. `options` must outlive the checker.
  Checker(const MonitorOptions& options, std::string probe_id)
      : options_(options), probe_id_(std::move(probe_id)) {}

  // Probes all shards at once, and then with `verifies` reads one shard after another.
  Future<Results> CheckAll(const Services& services, bool verifies);
  // Does what the schedule has due, and tries again what has failed, so that a mended shard soon
  // stops alerting. Blocks. Call it from one thread.
  void RunDue(const Services& services);
  // Makes a running check end after its shard.
  void Stop() { is_stopping_ = true; }

  [[nodiscard]] Results latest() const;

 private:
  using Clock = std::chrono::steady_clock;

  Future<Results> Check(const Services& services, std::vector<ShardId> to_probe,
                        std::vector<ShardId> to_verify);

  const MonitorOptions& options_;
  const std::string probe_id_;
  Clock::time_point probed_at_ = Clock::now();
  Clock::time_point verified_at_ = Clock::now();
  std::atomic<bool> is_stopping_ = false;
  AsyncMutex probing_;        // Two probes would delete each other's order.
  mutable std::mutex mutex_;  // Guards `latest_`.
  Results latest_;
};

}  // namespace ordex
