#include "index/store/snapshot_edit.h"

#include <algorithm>

namespace ordex {
namespace {

size_t PositionOf(const Snapshot& snapshot, const Segment* segment) {
  const auto is_it = [segment](const LiveSegment& live) { return live.segment.get() == segment; };
  return std::ranges::find_if(snapshot.segments, is_it) - snapshot.segments.begin();
}

}  // namespace

void KillRows(std::span<const RowRef> rows, Snapshot& snapshot) {
  if (rows.empty()) return;
  std::vector<std::vector<uint32_t>> doomed(snapshot.segments.size());
  for (RowRef row : rows) {
    size_t position = PositionOf(snapshot, row.segment);
    if (position == snapshot.segments.size()) {
      row = snapshot.Find(row.segment->MerchantOf(row.row), row.segment->IdOf(row.row))
                .value_or(RowRef());
      Require(row.segment != nullptr, "a merge keeps every live row");
      position = PositionOf(snapshot, row.segment);
    }
    doomed[position].push_back(row.row);
  }
  for (size_t i = 0; i < doomed.size(); ++i) snapshot.segments[i].Kill(doomed[i]);
}

void ReplaceSegments(std::span<const LiveSegment> inputs, std::optional<BuiltSegment> merged,
                     Snapshot& snapshot) {
  std::vector<uint32_t> died_since;
  uint32_t first_row = 0;
  for (const LiveSegment& then : inputs) {
    const size_t position = PositionOf(snapshot, then.segment.get());
    Require(position < snapshot.segments.size(), "a segment is in one merge at a time");
    const LiveSegment& now = snapshot.segments[position];
    for (size_t word = 0;
         merged && now.dead_count != then.dead_count && word < now.dead_rows->size(); ++word) {
      uint64_t bits =
          (*now.dead_rows)[word] & ~(then.dead_rows != nullptr ? (*then.dead_rows)[word] : 0);
      for (; bits != 0; bits &= bits - 1) {
        died_since.push_back(merged->new_rows[first_row + (word * 64) + std::countr_zero(bits)]);
      }
    }
    first_row += then.segment->row_count();
    snapshot.segments.erase(snapshot.segments.begin() + static_cast<ptrdiff_t>(position));
  }
  if (!merged) return;
  merged->live.Kill(died_since);
  snapshot.segments.push_back(std::move(merged->live));
}

}  // namespace ordex
