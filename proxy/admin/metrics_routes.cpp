#include <array>

#include "cluster/migration_edits.h"
#include "proxy/admin/admin_routes.h"
#include "proxy/event_spool.h"
#include "proxy/monitor/metric_set.h"
#include "proxy/monitor/monitor.h"
#include "proxy/update_buffer.h"

namespace ordex {
namespace {

using Labels = MetricSet::Labels;

void AddProxyMetrics(const Services& services, MetricSet& out) {
  services.monitor.requests().Collect(out);
  out.Add("slow_queries_total", "Reads that took log.slow_query or longer",
          services.monitor.slow_queries().count());
  const EventSpool::Counts spool = services.spool.counts();
  out.Add("buffer_messages_total", "Updates that entered the buffer",
          services.buffer.messages_in());
  out.Add("buffer_writes_total", "Writes that they were merged into", services.buffer.writes_out());
  out.Add("buffer_waiting_events", "Accepted events that no shard has yet", spool.waiting_events);
  out.Add("buffer_waiting_bytes", "The size of the waiting events", spool.waiting_bytes);
  out.Add("buffer_dropped_events_total", "Accepted events that a shard refused",
          spool.dropped_events);
  out.Add("map_store_up", "Whether this proxy reaches etcd", services.maps.health().ok() ? 1 : 0);
  out.Add("alerts_firing", "The alerts of this proxy's own rules",
          services.monitor.state()->firing.size());
}

void AddMoveMetrics(const Call& call, MetricSet& out) {
  const Migration* active = ActiveMigration(call.map);
  const Migration none;
  const Migration& migration = active != nullptr ? *active : none;
  out.Add("migrations_pending", "Migrations that run, wait or are paused",
          std::ranges::count(call.map.migrations, false, &Migration::is_over));
  out.Add("migration_orders", "The orders that the current migration is to move",
          migration.total_orders);
  out.Add("migration_moved_orders", "Those of them that have switched", migration.moved_orders);
  out.Add("migration_idle_seconds", "For how long a running migration has made no progress",
          call.services.monitor.state()->move_idle_millis / 1000.0);
}

void AddCopyMetrics(const ShardFacts& facts, const absl::StatusOr<ShardFacts>& primary,
                    const Labels& labels, MetricSet& out) {
  out.Add("copy_bytes", "The size of a copy's segments", facts.bytes, labels);
  out.Add("copy_segments", "A copy's segments, in files and in memory", facts.segments, labels);
  out.Add("copy_dead_rows", "Replaced rows that no merge has dropped yet", facts.dead_rows, labels);
  out.Add("copy_merges_total", "Merges of a copy's files", facts.merges, labels);
  out.Add("copy_merged_bytes_total", "Bytes that those merges wrote", facts.merged_bytes, labels);
  if (primary.ok()) {
    out.Add("copy_lag_writes", "By how many writes a copy is behind its primary",
            std::max<int64_t>(primary->seq - facts.seq, 0), labels);
  }
}

void AddShardMetrics(const Call& call, const Survey& survey, ShardId shard, const ShardCheck& check,
                     const Labels& labels, MetricSet& out) {
  const CopyCount copies = CountCopies(call.services, call.map, survey, shard);
  out.Add("shard_copies", "Copies that are up and in sync; 0 if the shard is not served",
          copies.active, labels);
  out.Add("shard_copies_wanted", "Copies that the shard should have", copies.wanted, labels);
  if (const absl::StatusOr<ShardFacts>& facts = survey.at({shard, ""}); facts.ok()) {
    out.Add("shard_orders", "Orders in all indexes", facts->orders, labels);
    out.Add("shard_writes_total", "Writes that the shard has committed", facts->seq, labels);
  }
  out.Add("shard_probe_failed", "Whether the last probe failed",
          check.probe && !check.probe->ok() ? 1 : 0, labels);
  out.Add("shard_damaged", "Whether the last check found a wrong checksum, or copies that differ",
          check.DamageGiven(survey.at({shard, ""}).status()).ok() ? 0 : 1, labels);
}

void AddClusterMetrics(const Call& call, const Survey& survey, MetricSet& out) {
  Checker::Results checks = call.services.monitor.checker().latest();
  for (const auto& [who, facts] : survey) {
    const auto& [shard, node] = who;
    if (shard == 0) {
      const Labels labels = {{"node", node}};
      out.Add("node_up", "Whether the node answers", facts.ok() ? 1 : 0, labels);
      if (!facts.ok()) continue;
      out.Add("node_disk_free_bytes", "Free on the disk of the node's data", facts->disk.free_bytes,
              labels);
      out.Add("node_disk_bytes", "The size of that disk", facts->disk.bytes, labels);
      continue;
    }
    Labels labels = {{"cluster", call.map.ClusterOf(shard).first},
                     {"shard", std::to_string(shard)}};
    if (node.empty()) AddShardMetrics(call, survey, shard, checks[shard], labels, out);
    // In `serve` the primary is the only copy, and was not asked again by name.
    if (!facts.ok() || node.empty() == call.services.is_cluster) continue;
    labels.push_back({"node", node.empty() ? kLocalNode : node});
    AddCopyMetrics(*facts, survey.at({shard, ""}), labels, out);
  }
}

Reply ShowMetrics(const Call& call) {
  MetricSet out;
  Health health = Health::kRed;
  if (call.map.version != 0) {
    CO_ASSIGN_OR_RETURN(const Survey survey,
                        co_await AskEveryone(call.services, call.map, 0, Reach::kCopies));
    co_await ResumeOn(call.services.workers);
    AddClusterMetrics(call, survey, out);
    health = HealthOf(call.services, call.map, survey);
  }
  out.Add("health", "0 is green, 1 yellow and 2 red", std::to_underlying(health));
  AddProxyMetrics(call.services, out);
  AddMoveMetrics(call, out);
  HttpResponse response;
  response.headers.emplace_back("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
  response.body = out.ToText();
  co_return response;
}

constexpr std::array kRoutes = {Route{"GET", "/metrics", Access::kMetrics, ShowMetrics, "", 0}};

}  // namespace

std::span<const Route> MetricsRoutes() { return kRoutes; }

}  // namespace ordex
