#pragma once

#include <chrono>
#include <optional>
#include <tuple>

#include "base/published.h"
#include "base/repeating_task.h"
#include "proxy/monitor/alert_rules.h"
#include "proxy/monitor/checker.h"
#include "proxy/monitor/request_metrics.h"
#include "proxy/monitor/slow_queries.h"

namespace ordex {

class Webhook;

// A proxy's watch over its own requests and over the shards. Thread-safe.
class Monitor {
 public:
  // A request that has been answered.
  struct Request {
    RequestId id = 0;
    std::chrono::steady_clock::time_point start;
    const Route* route = nullptr;  // Null if none matched.
    std::optional<size_t> route_number;
    std::string key_id;  // "admin" for the admin key, and empty for none.
    bool is_over_quota = false;
  };

  // As of the last round.
  struct State {
    std::vector<Alert> firing;
    std::string webhook_problem;
    int64_t move_idle_millis = 0;
  };

  // `name` tells this proxy from the others.
  Monitor(MonitorOptions options, std::span<const Route> routes, std::string name);
  ~Monitor();

  // Starts the scheduled checks and the alerts. `services` must outlive the monitor.
  [[nodiscard]] absl::Status Start(const Services& services);

  // Counts and logs it. `target` is null if it could not be read.
  void Record(const Request& request, const HttpRequest& http, const Target* target, int status,
              const absl::Status& failure);

  [[nodiscard]] const MonitorOptions& options() const { return options_; }
  [[nodiscard]] const RequestMetrics& requests() const { return requests_; }
  [[nodiscard]] const SlowQueries& slow_queries() const { return slow_queries_; }
  [[nodiscard]] Checker& checker() { return checker_; }
  [[nodiscard]] std::shared_ptr<const State> state() const { return state_.Get(); }

 private:
  void RunRound(const Services& services);
  int64_t MeasureMoveIdleness(const ClusterMap& map);

  const MonitorOptions options_;
  const std::string name_;
  RequestMetrics requests_;
  SlowQueries slow_queries_;
  Checker checker_;
  Published<const State> state_;

  // Only RunRound() touches these.
  std::unique_ptr<Webhook> webhook_;
  std::vector<Alert> last_found_;
  std::tuple<uint64_t, uint64_t, int64_t, uint64_t, bool> move_progress_;
  std::chrono::steady_clock::time_point move_progressed_at_;

  std::optional<RepeatingTask> checking_;
  std::optional<RepeatingTask> alerting_;
};

}  // namespace ordex
