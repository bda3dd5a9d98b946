#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "index/segment/column.h"

namespace ordex {

class Segment;

// The orders of a segment, or the items of one of its nested fields, as rows with columns.
//
// A segment stores an item's values in its order's row, each with the number of the item beside it.
// A level below regroups the columns that are asked for by item, once, and keeps them in memory. So
// queries, scores and aggregations work on items as they do on orders. Thread-safe.
class Level {
 public:
  explicit Level(const Segment& segment) : segment_(segment) {}

  [[nodiscard]] const Segment& segment() const { return segment_; }
  // Null for the orders.
  [[nodiscard]] const Level* above() const { return above_; }
  // Requires: `nested` is a nested field whose nearest nested parent is this level's.
  [[nodiscard]] const Level& Below(ColumnRef nested) const;

  // Null if no row has a value.
  [[nodiscard]] const Column* Find(ColumnRef column) const;

  // The rows that belong to some rows of the level above. They are in the same order.
  [[nodiscard]] Span ItemsOf(Span parents) const;
  [[nodiscard]] uint32_t ParentOf(uint32_t row) const { return parents_[row]; }
  [[nodiscard]] uint32_t OrderOf(uint32_t row) const {
    return above_ == nullptr ? row : above_->OrderOf(parents_[row]);
  }
  // The rows that belong to some orders.
  [[nodiscard]] Span RowsOf(Span orders) const {
    return above_ == nullptr ? orders : ItemsOf(above_->RowsOf(orders));
  }

 private:
  Level(const Level& above, ColumnRef nested);
  [[nodiscard]] std::unique_ptr<OwnedColumn> Regroup(ColumnRef column) const;

  const Segment& segment_;
  const Level* above_ = nullptr;
  std::vector<uint32_t> parents_;
  std::vector<uint32_t> first_of_order_;
  mutable std::mutex mutex_;  // Guards the members below.
  mutable std::map<uint32_t, std::unique_ptr<Level>> below_;
  mutable std::map<std::pair<uint32_t, ValueKind>, std::unique_ptr<OwnedColumn>> columns_;
};

}  // namespace ordex
