#pragma once

#include <span>

#include "proxy/route.h"

// What operators call: /healthz and /v1/admin.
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

// The node that serves the shard: "local" in `ordex serve`, and empty before it is placed.
[[nodiscard]] inline std::string PrimaryName(const Call& call, ShardId shard) {
  return call.services.is_cluster ? call.map.CopiesOf(shard).primary.node : "local";
}

}  // namespace ordex
