#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/segment/segment.h"

namespace ordex {

// A bit for each row of a segment.
using RowBits = std::vector<uint64_t>;

// A segment, and which of its rows later writes have replaced.
struct LiveSegment {
  std::shared_ptr<const Segment> segment;
  std::shared_ptr<const RowBits> dead_rows;  // Null if none is dead.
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
  // The same segment with the rows of `bits` dead too, or with all the others. Empty has no row.
  [[nodiscard]] LiveSegment Without(const RowBits& bits) const;
  [[nodiscard]] LiveSegment Only(const RowBits& bits) const;
  // How many of `rows` are not dead.
  [[nodiscard]] uint32_t CountLive(Span rows) const;

  // Visits the rows of `span` that are not dead, as one RowSet after another, the last first.
  template <typename Visit>
  void ForEachWindow(Span span, Visit visit) const {
    while (!span.empty()) {
      RowSet rows = RowSet::All({span.end - std::min(span.size(), RowSet::kMaxRows), span.end});
      span.end = rows.window().begin;
      if (dead_rows != nullptr) rows.Subtract(std::span(*dead_rows).subspan(rows.base() / 64));
      visit(rows);
    }
  }
  template <typename Visit>
  void ForEachLiveRow(Visit visit) const {
    ForEachWindow({0, segment->row_count()}, [&](const RowSet& rows) { rows.ForEach(visit); });
  }
};

struct RowRef {
  const Segment* segment = nullptr;
  uint32_t row = 0;
};

// What a row stores: the order's JSON, which is one line, and then perhaps a line break and the
// ledger of its events. A tombstone has only the second part.
struct StoredText {
  std::string_view source;
  std::string_view ledger;
};

[[nodiscard]] inline StoredText SplitStored(std::string_view text) {
  const size_t end = std::min(text.find('\n'), text.size());
  return {text.substr(0, end), text.substr(std::min(end + 1, text.size()))};
}

// An order, a tombstone or a marker, copied out of its segment.
struct StoredOrder {
  std::string merchant;  // In a plain index: the routing value, if any.
  std::string id;
  Stamp stamp;
  Presence presence = Presence::kOrder;
  std::string source;
};

[[nodiscard]] StoredOrder ReadOrder(RowRef row, bool with_source);

// An index at one moment. Immutable, and keeps its segments alive. Each (merchant, id) has at most
// one row that is not dead: the order, its tombstone or its marker.
struct Snapshot {
  std::vector<LiveSegment> segments;
  int64_t seq = 0;  // It holds every write up to this one.

  [[nodiscard]] std::optional<RowRef> Find(std::string_view merchant, std::string_view id) const;
  // The row of every merchant that has `id`.
  [[nodiscard]] std::vector<RowRef> FindAll(std::string_view id) const;
  [[nodiscard]] uint64_t CountOrders() const;
};

}  // namespace ordex
