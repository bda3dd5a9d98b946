#pragma once

#include <optional>

#include "index/report/group_table.h"
#include "index/report/order_rows.h"

namespace ordex {

// The quick way to counts and sums of one segment's orders, when their groups depend only on
// columns with few values and on the hour of a time. The orders that agree in all those are a cell.
// One order of each cell is evaluated, and the rest are tallied by their codes.
class CellTally {
 public:
  // Nothing unless the report suits it, and has few enough cells for `order_count` orders at a
  // time.
  [[nodiscard]] static std::optional<CellTally> Plan(const Report& report, const Schema& schema,
                                                     const Segment& segment, size_t order_count);

  [[nodiscard]] const Segment& segment() const { return *segment_; }
  // Takes up to RowSet::kMaxRows. Each call must have the same `groups`.
  [[nodiscard]] absl::Status Add(Selection orders, OrderRows& rows, Evaluator& evaluator,
                                 GroupTable& groups);

 private:
  struct Dimension {
    const Column* column = nullptr;
    uint64_t size = 0;             // With one for the orders that have no value.
    std::optional<int64_t> start;  // For a time: its first hour, in UTC.
    int shift = 0;                 // From quarters of an hour to its steps.

    bool operator==(const Dimension&) const = default;
  };

  CellTally(const Schema& schema, const Segment& segment) : schema_(&schema), segment_(&segment) {}

  // Nothing unless it is a field with a dense column; null if no order has it.
  [[nodiscard]] std::optional<const Column*> ColumnOf(const Expr& input) const;
  bool AddDimensionsOf(const Expr& expr);
  bool AddTime(const Column& column, const std::string& zone_name);
  void FindCells(Selection orders);
  absl::Status LearnCells(Selection orders, OrderRows& rows, Evaluator& evaluator,
                          GroupTable& groups);
  void Tally(size_t measure, Selection orders, GroupTable& groups);

  const Schema* schema_;
  const Segment* segment_;
  std::vector<Dimension> dimensions_;
  std::vector<std::optional<const Column*>> measured_;  // Nothing for count(*).
  std::vector<uint32_t> group_of_cell_;                 // Plus one; 0 if the filter drops it.
  std::vector<uint32_t> places_;  // Of each order: its cell, and then its tally.
  std::vector<uint64_t> tallies_;
};

}  // namespace ordex
