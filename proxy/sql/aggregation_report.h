#pragma once

#include <map>

#include "cluster/shard_client.h"
#include "index/report/report.h"
#include "index/schema/schema.h"

namespace ordex {

class GroupTable;

// A search's query and aggregations as a report, which a view may then answer.
class AggregationReport {
 public:
  // Nothing unless they are terms, date histograms by the calendar, and sums, averages and counts.
  // It points into `request`.
  [[nodiscard]] static std::optional<AggregationReport> Of(const Schema& schema,
                                                           const SearchRequest& request);

  [[nodiscard]] const Report& report() const { return report_; }
  // Turns the shard's result of that into its aggregates, and its total if it did not search.
  [[nodiscard]] absl::Status Unfold(ShardHits& hits) const;

 private:
  explicit AggregationReport(const SearchRequest& request) : request_(&request) {}
  bool Add(const Schema& schema, const std::vector<Aggregation>& aggregations);
  void Unfold(const GroupTable& table, uint32_t group, const std::vector<Aggregation>& aggregations,
              std::vector<Aggregate>& results) const;

  const SearchRequest* request_;
  Report report_{.shape = Report::Shape::kGroups, .measures = {Measure()}};
  std::map<const Aggregation*, size_t>
      places_;  // Of its column, or of its sum, which its count follows.
};

}  // namespace ordex
