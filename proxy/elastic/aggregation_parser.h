#pragma once

#include <vector>

#include "base/json.h"
#include "proxy/index_view.h"

namespace ordex {

inline constexpr size_t kMaxAggregations = 200;

// Reads the "aggs" or "aggregations" of `parent`, which is a search or a bucket aggregation.
[[nodiscard]] absl::StatusOr<std::vector<Aggregation>> ParseAggregations(const IndexView& index,
                                                                         const Json& parent);

}  // namespace ordex
