#pragma once

#include <span>

#include "proxy/route.h"

// The /v1 API for merchants. docs/api.md describes it.
namespace ordex {

[[nodiscard]] std::span<const Route> ListRoutes();
[[nodiscard]] std::span<const Route> OrderRoutes();
[[nodiscard]] std::span<const Route> ImportRoutes();

}  // namespace ordex
