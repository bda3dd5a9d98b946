#include "index/store/merge_input.h"

#include <algorithm>

namespace ordex {

MergeInput::MergeInput(std::span<const LiveSegment> inputs) : inputs_(inputs) {
  for (const LiveSegment& input : inputs) {
    first_rows_.push_back(static_cast<uint32_t>(states_.size()));
    for (uint32_t row = 0; row < input.segment->row_count(); ++row) {
      const RowState alive =
          row < input.segment->order_count() ? RowState::kOrder : RowState::kTombstone;
      states_.push_back(input.IsDead(row) ? RowState::kDead : alive);
    }
  }
}

std::vector<ColumnRef> MergeInput::Columns() const {
  std::vector<const Segment*> segments;
  for (const LiveSegment& input : inputs_) segments.push_back(input.segment.get());
  return ColumnsOf(segments);
}

std::vector<ColumnRef> ColumnsOf(std::span<const Segment* const> segments,
                                 std::vector<ColumnRef> columns) {
  for (const Segment* segment : segments) {
    for (const Column& column : segment->columns()) columns.push_back(column.ref());
  }
  // Where a field has widened, the float comes first and stays.
  std::ranges::sort(columns, [](ColumnRef a, ColumnRef b) {
    return a.id != b.id ? a.id < b.id : a.kind > b.kind;
  });
  columns.erase(std::ranges::unique(columns, {}, &ColumnRef::id).begin(), columns.end());
  return columns;
}

ColumnValues MergeInput::TakeValues(ColumnRef column) {
  size_t entry_count = 0;
  size_t term_count = 0;
  for (const LiveSegment& input : inputs_) {
    if (const Column* part = input.segment->Find(column)) {
      entry_count += part->codes().size();
      term_count += part->dictionary().size();
    }
  }
  ColumnValues values;
  values.rows.reserve(entry_count);
  values.values.reserve(entry_count);
  values.terms.reserve(term_count);
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (const Column* part = inputs_[i].segment->Find(column))
      part->AppendTo(first_rows_[i], values);
  }
  return values;
}

StoredSource MergeInput::SourceOf(uint32_t row) const {
  const size_t i = std::ranges::upper_bound(first_rows_, row) - first_rows_.begin() - 1;
  return inputs_[i].segment->SourceOf(row - first_rows_[i]);
}

}  // namespace ordex
