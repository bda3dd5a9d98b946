#pragma once

#include <vector>

#include "index/search/aggregate.h"
#include "index/segment/segment.h"

namespace ordex {

// Adds `rows` to `results`, which has an entry for each of `aggregations`. `in_time_order` says
// that the rows lie in one merchant's run. `group_count` counts the buckets and metrics made so
// far in this search; past kMaxGroups the call fails.
[[nodiscard]] absl::Status CollectAggregates(const std::vector<Aggregation>& aggregations,
                                             const Segment& segment, const RowSet& rows,
                                             bool in_time_order, std::vector<Aggregate>& results,
                                             size_t& group_count);

}  // namespace ordex
