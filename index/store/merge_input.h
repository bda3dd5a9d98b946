#pragma once

#include <span>
#include <vector>

#include "index/segment/segment_writer.h"
#include "index/store/snapshot.h"

namespace ordex {

// `columns` and those of all the segments, ascending by id.
[[nodiscard]] std::vector<ColumnRef> ColumnsOf(std::span<const Segment* const> segments,
                                               std::vector<ColumnRef> columns = {});

// Several segments, laid end to end as the content of one. Nothing is analysed again.
class MergeInput final : public SegmentContent {
 public:
  // Requires: there is at least one, and they outlive this.
  explicit MergeInput(std::span<const LiveSegment> inputs);

  // Where input `i` starts.
  [[nodiscard]] uint32_t first_row(size_t i) const { return first_rows_[i]; }

  [[nodiscard]] std::span<const RowState> states() const override { return states_; }
  [[nodiscard]] ColumnRef time_column() const override { return inputs_[0].segment->time_ref(); }
  [[nodiscard]] std::vector<ColumnRef> Columns() const override;
  [[nodiscard]] ColumnValues TakeValues(ColumnRef column) override;
  [[nodiscard]] StoredSource SourceOf(uint32_t row) const override;

 private:
  std::span<const LiveSegment> inputs_;
  std::vector<uint32_t> first_rows_;
  std::vector<RowState> states_;
};

}  // namespace ordex
