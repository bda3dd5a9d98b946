#pragma once

#include <span>

#include "proxy/route.h"

// The /v1 API for merchants. docs/api.md describes it.
namespace ordex {

[[nodiscard]] std::span<const Route> ListRoutes();
[[nodiscard]] std::span<const Route> OrderRoutes();
[[nodiscard]] std::span<const Route> ImportRoutes();

[[nodiscard]] std::span<const Route> EventRoutes();
[[nodiscard]] std::span<const Route> BatchRoutes();
[[nodiscard]] std::span<const Route> FeedRoutes();
[[nodiscard]] std::span<const Route> ExportRoutes();
[[nodiscard]] std::span<const Route> SqlRoutes();

// The merchant in the path, or else all those of the key.
[[nodiscard]] inline absl::StatusOr<std::optional<std::vector<std::string>>> MerchantsOf(
    const Call& call) {
  if (call.path.empty()) return call.caller.merchants();
  RETURN_IF_ERROR(call.caller.CheckMerchant(call.path[0]));
  return std::vector{std::string(call.path[0])};
}

}  // namespace ordex
