#pragma once

#include <span>

#include "proxy/route.h"

// What operators call: /healthz and /v1/admin.
namespace ordex {

[[nodiscard]] std::span<const Route> HealthRoutes();
[[nodiscard]] std::span<const Route> KeyRoutes();

}  // namespace ordex
