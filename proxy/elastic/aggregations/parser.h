#pragma once

#include "proxy/elastic/aggregations/presenter.h"
#include "proxy/elastic/scored_query.h"
#include "proxy/services.h"

namespace ordex {

inline constexpr size_t kMaxAggregations = 200;

// Reads the "aggs" or "aggregations" of a search, and adds to the first two lists for each.
[[nodiscard]] absl::Status ParseAggregations(const QueryScope& scope, const Json& search,
                                             std::vector<Aggregation>& aggregations,
                                             std::vector<Presenter>& presenters,
                                             std::vector<HitWriter>& top_hits);

// Reads the orders of the top hits, as they are now.
Future<absl::Status> FetchTopHits(const Services& services,
                                  const std::vector<Aggregation>& aggregations,
                                  const std::vector<Aggregate>& results,
                                  Presentation& presentation);

}  // namespace ordex
