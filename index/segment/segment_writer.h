#pragma once

#include <span>
#include <vector>

#include "index/segment/column.h"
#include "index/segment/source_codec.h"

namespace ordex {

enum class RowState : uint8_t { kOrder, kTombstone, kDead };

// The rows that go into a segment, in any order: a batch of writes, or the segments of a merge.
class SegmentContent {
 public:
  virtual ~SegmentContent() = default;

  [[nodiscard]] virtual std::span<const RowState> states() const = 0;
  [[nodiscard]] virtual ColumnRef time_column() const = 0;
  // Ascending by id. The first five have one value for every row.
  [[nodiscard]] virtual std::vector<ColumnRef> Columns() const = 0;
  // Called once for each column. Terms may repeat and come in any order.
  [[nodiscard]] virtual ColumnValues TakeValues(ColumnRef column) = 0;
  [[nodiscard]] virtual StoredSource SourceOf(uint32_t row) const = 0;
};

inline constexpr uint32_t kDroppedRow = UINT32_MAX;

// Writes what Segment reads, holding one column in memory at a time. Leaves out dead rows.
// Sources that gain from `codec` are packed with it; the others are copied.
// Returns the new place of each row, or kDroppedRow. Stops early if `out` fails.
//
// Requires: some row is not dead.
std::vector<uint32_t> WriteSegment(SegmentContent& content, const SourceCodec* codec,
                                   ByteWriter& out);

}  // namespace ordex
