#pragma once

#include <vector>

#include "index/search/aggregate.h"

namespace ordex {

// The aggregations of a request as one index reads them, with their results, not yet finished.
struct IndexAggregates {
  std::vector<Aggregation>* aggregations;
  std::vector<Aggregate>* results;
};

// Adds all results to those of the index that maps the most of their fields, and returns its
// position. Each top hit gets the position of its own index as a last sort value. Refuses a field
// that holds different kinds of values in two of them.
[[nodiscard]] absl::StatusOr<size_t> AddUpIndexes(const std::vector<IndexAggregates>& indexes);

}  // namespace ordex
