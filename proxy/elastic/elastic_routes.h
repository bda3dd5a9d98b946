#pragma once

#include <span>

#include "proxy/route.h"

// The Elasticsearch protocol. docs/elasticsearch.md says how much of it.
namespace ordex {

[[nodiscard]] std::span<const Route> SearchRoutes();
[[nodiscard]] std::span<const Route> BulkRoutes();
[[nodiscard]] std::span<const Route> DocumentRoutes();
[[nodiscard]] std::span<const Route> GetRoutes();
[[nodiscard]] std::span<const Route> IndexRoutes();

// Refuses a list or a pattern of indexes.
[[nodiscard]] inline absl::Status ExpectOneIndex(std::string_view name) {
  if (name.find_first_of("*,") == std::string_view::npos) return absl::OkStatus();
  return BadArgument("lists and patterns of indexes are not supported; name one index");
}

}  // namespace ordex
