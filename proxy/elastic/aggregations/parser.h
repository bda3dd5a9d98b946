#pragma once

#include "proxy/elastic/aggregations/presenter.h"
#include "proxy/elastic/scored_query.h"
#include "proxy/services.h"

namespace ordex {

inline constexpr size_t kMaxAggregations = 200;

// Reads the "aggs" or "aggregations" of a search, and adds to both lists for each.
[[nodiscard]] absl::Status ParseAggregations(const QueryScope& scope, const Json& search,
                                             std::vector<Aggregation>& aggregations,
                                             std::vector<Presenter>& presenters);

// Whether there are top hits among them, at any depth.
[[nodiscard]] bool HasTopHits(const std::vector<Aggregation>& aggregations);
// Reads the orders of those hits, as they are now.
Future<absl::Status> FetchTopHits(const Services& services, const IndexView& index,
                                  const std::vector<Aggregation>& aggregations,
                                  const std::vector<Aggregate>& results,
                                  Presentation& presentation);

}  // namespace ordex
