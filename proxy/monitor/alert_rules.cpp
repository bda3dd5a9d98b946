#include "proxy/monitor/alert_rules.h"

#include "base/timestamp.h"
#include "cluster/migration_edits.h"

namespace ordex {
namespace {

void FindShardAlerts(const Observations& seen, const MonitorOptions& limits, ShardId shard,
                     std::vector<Alert>& alerts) {
  const std::string subject = fmt::format("shard {}", shard);
  const std::string name = fmt::format("Shard {} of {}", shard, seen.map.ClusterOf(shard).first);
  const absl::StatusOr<ShardFacts>& facts = seen.survey.at({shard, ""});
  const CopyCount copies = CountCopies(seen.services, seen.map, seen.survey, shard);
  if (!facts.ok()) {
    alerts.emplace_back("copy_lost", subject, true,
                        fmt::format("{} is not served: {}", name, MessageOf(facts.status())));
  } else if (copies.active < copies.wanted) {
    alerts.emplace_back(
        "copy_lost", subject, false,
        fmt::format("{} has {} of its {} copies", name, copies.active, copies.wanted));
  }
  if (facts.ok() && std::cmp_greater(facts->orders, limits.max_shard_orders)) {
    alerts.emplace_back(
        "shard_oversized", subject, false,
        fmt::format("{} has {} orders, more than {}; `ordex admin status` says what to do", name,
                    facts->orders, limits.max_shard_orders));
  }
  const auto found = seen.checks.find(shard);
  const ShardCheck check = found != seen.checks.end() ? found->second : ShardCheck();
  if (check.probe && !check.probe->ok()) {
    alerts.emplace_back("probe_failed", subject, true,
                        fmt::format("{} failed its probe: {}", name, MessageOf(*check.probe)));
  }
  if (const absl::Status damage = check.DamageGiven(facts.status()); !damage.ok())
    alerts.emplace_back("copy_damaged", subject, true,
                        fmt::format("{}: {}", name, MessageOf(damage)));
}

}  // namespace

std::vector<Alert> FindAlerts(const Observations& seen, const MonitorOptions& limits) {
  std::vector<Alert> alerts;
  for (const auto& [who, facts] : seen.survey) {
    const auto& [shard, node] = who;
    if (shard != 0) {
      FindShardAlerts(seen, limits, shard, alerts);
    } else if (facts.ok() &&
               100 * facts->disk.free_bytes < limits.min_free_disk_percent * facts->disk.bytes) {
      alerts.emplace_back("disk_low", "node " + node, true,
                          fmt::format("The disk of the node {} has {} MiB free, under {}%", node,
                                      facts->disk.free_bytes >> 20, limits.min_free_disk_percent));
    }
  }
  if (!seen.map.restore.empty())
    alerts.emplace_back("restore_unfinished", "restore", true,
                        "No order is served until the restore is finished or aborted");
  if (seen.slow_queries >= limits.slow_query_count) {
    alerts.emplace_back(
        "slow_queries", "queries", false,
        fmt::format("{} reads in the last {} took {} or more; see `ordex admin slow`",
                    seen.slow_queries, FormatDuration(kSlowQueryWindowMillis),
                    FormatDuration(limits.slow_query_millis)));
  }
  if (const Migration* active = ActiveMigration(seen.map);
      active != nullptr && seen.move_idle_millis >= limits.stuck_move_millis) {
    alerts.emplace_back(
        "move_stuck", fmt::format("migration {}", active->id), false,
        fmt::format(
            "Migration {0} has made no progress for {1}; see `ordex admin migration show {0}`",
            active->id, FormatDuration(limits.stuck_move_millis)));
  }
  return alerts;
}

}  // namespace ordex
