#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/segment/segment.h"

namespace ordex {

// A segment, and which of its rows later writes have replaced.
struct LiveSegment {
  std::shared_ptr<const Segment> segment;
  std::shared_ptr<const std::vector<uint64_t>> dead_rows;  // A bit a row; null if none is dead.
  uint32_t dead_count = 0;
  uint64_t file_number = 0;  // 0 while it is in the tail, which is to say in memory.
  uint64_t checksum = 0;

  [[nodiscard]] bool in_tail() const { return file_number == 0; }
  [[nodiscard]] uint32_t live_count() const { return segment->row_count() - dead_count; }
  [[nodiscard]] bool IsDead(uint32_t row) const {
    return dead_rows != nullptr && (((*dead_rows)[row / 64] >> (row % 64)) & 1) != 0;
  }
  // Marks `rows` dead in a new bitmap, so that older snapshots stay as they were.
  void Kill(std::span<const uint32_t> rows);
};

struct RowRef {
  const Segment* segment = nullptr;
  uint32_t row = 0;
};

// An order or a tombstone, copied out of its segment.
struct StoredOrder {
  std::string merchant;  // In a plain index: the routing value, if any.
  std::string id;
  Stamp stamp;
  bool deleted = false;
  std::string source;
};

[[nodiscard]] StoredOrder ReadOrder(RowRef row, bool with_source);

// An index at one moment. Immutable, and keeps its segments alive. Each (merchant, id) has at most
// one row that is not dead: the order, or its tombstone.
struct Snapshot {
  std::vector<LiveSegment> segments;
  int64_t seq = 0;  // It holds every write up to this one.

  [[nodiscard]] std::optional<RowRef> Find(std::string_view merchant, std::string_view id) const;
  // The row of every merchant that has `id`.
  [[nodiscard]] std::vector<RowRef> FindAll(std::string_view id) const;
  [[nodiscard]] uint64_t CountOrders() const;
};

}  // namespace ordex
