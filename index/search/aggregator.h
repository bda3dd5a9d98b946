#pragma once

#include <map>
#include <span>
#include <vector>

#include "index/search/aggregate.h"
#include "index/segment/segment.h"

namespace ordex {

// Adds the rows of one window of a segment to the results of aggregations.
class Aggregator {
 public:
  // `scores` covers the window, or is empty. `group_count` counts the buckets and metrics made so
  // far in this search.
  Aggregator(const RowSet& window, std::span<const float> scores, size_t& group_count)
      : window_(window), scores_(scores), group_count_(group_count) {}

  // `in_time_order` says that the rows lie in one merchant's run. Past kMaxGroups it leaves groups
  // out.
  void Run(const Aggregation& aggregation, const Segment& segment, bool in_time_order,
           Aggregate& result);

  // Some rows of one level, in ascending order: a bitmap, or a list when grouping has scattered
  // them.
  struct Rows {
    const Level& level;
    const RowSet* set = nullptr;
    std::span<const uint32_t> list;
    bool in_time_order = false;

    [[nodiscard]] size_t Count() const { return set != nullptr ? set->Count() : list.size(); }

    template <typename Visit>
    void ForEach(Visit visit) const {
      if (set != nullptr) return set->ForEach(visit);
      for (const uint32_t row : list) visit(row);
    }
  };

  // For a metric, whose `missing` it leaves to the caller.
  static void CollectMetric(const Aggregation& aggregation, const Column& column, const Rows& rows,
                            Aggregate& result);

 private:
  void Collect(std::span<const Aggregation> aggregations, const Rows& rows,
               std::span<Aggregate> results);
  void Fill(const Aggregation& aggregation, Value key, const Rows& rows, Aggregate& result);

  // In aggregator.cpp: by the values of a column.
  void CollectValues(const Aggregation& aggregation, const Rows& rows, Aggregate& result);
  void CollectMissing(const Aggregation& aggregation, const Column* column, const Rows& rows,
                      Aggregate& result);
  void SplitByTime(const Aggregation& aggregation, const Column& times, const Rows& rows,
                   Aggregate& result);
  void ScanForEachValue(const Aggregation& aggregation, const Column& column, const Rows& rows,
                        Aggregate& result);
  void GroupRows(const Aggregation& aggregation, const Column& column, const Rows& rows,
                 Aggregate& result);

  // In row_aggregator.cpp: by whole rows.
  void CollectFilters(const Aggregation& aggregation, const Rows& rows, Aggregate& result);
  void ChangeLevel(const Aggregation& aggregation, const Rows& rows, Aggregate& result);
  void CollectHits(const Aggregation& aggregation, const Rows& rows, Aggregate& result);
  const std::vector<bool>& MatchesOf(const Query& filter, const Level& level);

  const RowSet& window_;
  std::span<const float> scores_;
  size_t& group_count_;
  std::map<const Query*, std::vector<bool>> matches_;  // From the level's first row in the window.
};

// Fails past kMaxGroups.
[[nodiscard]] absl::Status CheckGroupCount(size_t count);

}  // namespace ordex
