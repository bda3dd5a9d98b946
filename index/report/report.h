#pragma once

#include <optional>

#include "index/query/search_request.h"
#include "index/report/expr.h"

namespace ordex {

inline constexpr size_t kMaxReportRows = 100'000;
// For the groups, distinct values or rows that one report holds on one shard or proxy.
inline constexpr size_t kMaxReportBytes = size_t{256} << 20;
inline constexpr size_t kMaxBroadcastBytes = size_t{8} << 20;
inline constexpr size_t kMaxJoinMatches = 1000;  // For one row.

struct Measure {
  enum class Kind : uint8_t { kCount, kSum, kMin, kMax, kDistinct };

  Kind kind = Kind::kCount;
  Expr value;  // Nulls are passed over.

  bool operator==(const Measure&) const = default;
};

// What is made of the orders that a search finds, or of a table of groups.
struct Report {
  enum class Shape : uint8_t {
    kCondition,  // Nothing but `filter`, which narrows the search.
    kGroups,     // By `columns`.
    kRows,       // The first `limit` in `order`.
  };
  struct Order {
    Expr value;
    bool descending = false;
    bool nulls_first = false;
  };
  struct Join {
    bool keeps_unmatched = false;
    std::vector<Expr> keys;
    std::vector<std::string> paths;
    // The result of a report whose columns are the other side's keys, and then those fields. Empty
    // if each shard makes its own.
    std::string rows;
  };

  Shape shape = Shape::kCondition;
  std::string unnest;  // The path of an array, which gives a row for each element.
  bool keeps_empty = false;
  std::vector<Join> joins;
  Expr filter;
  std::vector<Expr> columns;
  std::vector<Measure> measures;
  std::vector<Order> order;
  uint64_t limit = UINT64_MAX;
  uint64_t max_bytes = kMaxReportBytes;

  // Every part of each of its expressions.
  template <typename Visit>
  void ForEachPart(Visit visit) const {
    filter.ForEachPart(visit);
    for (const Expr& column : columns) column.ForEachPart(visit);
    for (const Measure& measure : measures) measure.value.ForEachPart(visit);
    for (const Order& key : order) key.value.ForEachPart(visit);
    for (const Join& join : joins) {
      for (const Expr& key : join.keys) key.ForEachPart(visit);
    }
  }

  // A table of groups has their columns, and then each measure's value and how many went into it.
  [[nodiscard]] size_t ColumnOfMeasure(size_t measure) const {
    return columns.size() + (2 * measure);
  }
};

[[nodiscard]] std::string EncodeReport(const Report& report);
// Requires: `bytes` are from that.
[[nodiscard]] Report DecodeReport(std::string_view bytes);

// The part of a SearchRequest that goes beyond the query tree and its aggregations.
struct ReportRequest {
  struct Side {
    size_t join = 0;
    uint64_t index = 0;
    SearchRequest request;
  };
  // Where a shard has the view, this takes the place of `scan`, or else of the aggregations.
  struct ViewUse {
    uint64_t id = 0;
    Report definition;  // Its first measure counts the rows. The merchant, if there, is its first
                        // column.
    Report over;
    bool is_required = false;  // Fail with the cause in place of a scan.
  };

  std::optional<Report> scan;
  std::vector<Side> sides;  // Of the local joins.
  std::optional<ViewUse> view;
};

}  // namespace ordex
