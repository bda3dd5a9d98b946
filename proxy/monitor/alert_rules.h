#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "proxy/monitor/monitor_options.h"
#include "proxy/monitor/shard_check.h"
#include "proxy/shard_survey.h"

namespace ordex {

struct Alert {
  std::string_view rule;
  std::string subject;
  bool is_critical = false;
  std::string summary;
  int64_t since = 0;

  // What stays the same for as long as it fires.
  [[nodiscard]] bool IsSameAs(const Alert& other) const {
    return rule == other.rule && subject == other.subject && is_critical == other.is_critical;
  }
};

inline constexpr int64_t kSlowQueryWindowMillis = int64_t{5} * 60'000;

// What a proxy knows at one moment.
struct Observations {
  const Services& services;
  const ClusterMap& map;
  const Survey& survey;
  const std::map<ShardId, ShardCheck>& checks;  // The latest results.
  int64_t slow_queries = 0;                     // In the last kSlowQueryWindowMillis.
  int64_t move_idle_millis = 0;                 // For how long a running move has made no progress.
};

// Every rule that holds, without `since`. packaging/ordex.rules.yml has the same for Prometheus.
[[nodiscard]] std::vector<Alert> FindAlerts(const Observations& seen, const MonitorOptions& limits);

}  // namespace ordex
