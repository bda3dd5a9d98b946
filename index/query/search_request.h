#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/query/aggregation.h"
#include "index/query/scoring.h"

namespace ordex {

struct ReportRequest;

struct SearchRequest {
  // Only these merchants' orders are looked at, whatever the query. Sorted and distinct.
  std::optional<std::vector<std::string>> merchants;
  Query query;
  std::vector<Aggregation> aggregations;
  // Narrows the hits and the total, but not the aggregations.
  std::optional<Query> post_filter;

  // Requires: no two orders are equal on all the keys.
  std::vector<SortKey> sort;
  // Hits start after these values of the first keys. The total does not.
  SortValues after;
  uint32_t limit = 0;
  // If not, a search in the order of places reads only the rows up to its last hit.
  bool needs_total = true;
  std::optional<Scoring> scoring;
  std::optional<ColumnRef> collapse;  // Only the first hit with each value.
  // Asks for every match, in no particular order and a few at a time, in place of all of the above.
  bool is_scan = false;

  std::shared_ptr<const ReportRequest> report;
  // If set, a shard may keep its answer, and give it again for the same request and scope.
  // Requires: it asks for no hits.
  std::string cache_scope;
};

// The merchants to which `query` confines itself, and which are also in `allowed`. Nothing if
// neither names any.
[[nodiscard]] std::optional<std::vector<std::string>> NarrowMerchants(
    const Query& query, std::optional<std::vector<std::string>> allowed);

}  // namespace ordex
