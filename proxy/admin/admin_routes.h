#pragma once

#include <span>

#include "proxy/route.h"
#include "proxy/shard_survey.h"

// What operators call: /healthz, /metrics, /console and /v1/admin.
namespace ordex {

[[nodiscard]] std::span<const Route> HealthRoutes();
[[nodiscard]] std::span<const Route> KeyRoutes();
[[nodiscard]] std::span<const Route> ClusterRoutes();
[[nodiscard]] std::span<const Route> MerchantRoutes();
[[nodiscard]] std::span<const Route> StatusRoutes();
[[nodiscard]] std::span<const Route> MoveRoutes();
[[nodiscard]] std::span<const Route> BufferRoutes();
[[nodiscard]] std::span<const Route> EraseRoutes();
[[nodiscard]] std::span<const Route> MigrationRoutes();
[[nodiscard]] std::span<const Route> ViewRoutes();
[[nodiscard]] std::span<const Route> PatchRoutes();
[[nodiscard]] std::span<const Route> MonitorRoutes();
[[nodiscard]] std::span<const Route> MetricsRoutes();
[[nodiscard]] std::span<const Route> BackupRoutes();
[[nodiscard]] std::span<const Route> RestoreRoutes();
[[nodiscard]] std::span<const Route> ConsoleRoutes();

// The node that serves the shard: "local" in `ordex serve`, and empty before it is placed.
[[nodiscard]] inline std::string PrimaryName(const Call& call, ShardId shard) {
  return call.services.is_cluster ? call.map.CopiesOf(shard).primary.node : kLocalNode;
}

}  // namespace ordex
