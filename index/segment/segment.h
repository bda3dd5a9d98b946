#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "index/segment/column.h"
#include "index/segment/id_table.h"
#include "index/segment/level.h"
#include "index/segment/source_codec.h"

namespace ordex {

// Immutable rows, in memory or in a mapped file; docs/formats.md has the layout. Orders come
// first, sorted by merchant, then newest first, then by id descending. Tombstones follow.
// Thread-safe.
class Segment {
 public:
  // Requires: `bytes` is what WriteSegment() wrote, with any checksum already verified.
  explicit Segment(std::shared_ptr<const std::string_view> bytes);

  [[nodiscard]] std::string_view bytes() const { return *bytes_; }
  [[nodiscard]] uint32_t row_count() const { return sources_.size(); }
  [[nodiscard]] uint32_t order_count() const { return order_count_; }
  [[nodiscard]] Presence PresenceOf(uint32_t row) const {
    if (row < order_count_) return Presence::kOrder;
    return NumberOf(kMarkerColumn, row) != 0 ? Presence::kMarker : Presence::kTombstone;
  }

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  // Null if no row has a value. Integers are given as floats if the field has since widened.
  [[nodiscard]] const Column* Find(ColumnRef column) const;

  [[nodiscard]] const Level& level() const { return level_; }

  [[nodiscard]] ColumnRef time_ref() const { return time_ref_; }
  // The merchant's orders that were created from `earliest` to `latest`. An order without a time
  // counts as created at kLowest.
  [[nodiscard]] Span RunOf(std::string_view merchant, int64_t earliest, int64_t latest) const;

  // Its tombstones and markers.
  [[nodiscard]] Span TombstonesOf(std::string_view merchant) const;

  [[nodiscard]] const IdTable& id_table() const { return id_table_; }
  [[nodiscard]] std::string IdOf(uint32_t row) const {
    return ids().dictionary()[ids().codes()[row]];
  }
  [[nodiscard]] bool HasId(uint32_t row, std::string_view id) const {
    return ids().dictionary().Compare(ids().codes()[row], id) == 0;
  }
  [[nodiscard]] std::string_view MerchantOf(uint32_t row) const {
    const Column& merchants = columns_[kMerchantColumn.id];
    return merchants.dictionary().PartsOf(merchants.codes()[row]).rest;
  }
  // Empty if the row has none.
  [[nodiscard]] std::string_view RoutingOf(uint32_t row) const;
  // The row's first value in that column, or 0.
  [[nodiscard]] int64_t NumberOf(ColumnRef column, uint32_t row) const {
    const Column* found = Find(column);
    return found != nullptr ? found->FirstOr(row, 0) : 0;
  }
  [[nodiscard]] Stamp StampOf(uint32_t row) const;
  [[nodiscard]] StoredSource SourceOf(uint32_t row) const;
  // How many orders are not packed densely.
  [[nodiscard]] uint32_t loose_count() const { return loose_count_; }

 private:
  [[nodiscard]] const Column& ids() const { return columns_[kIdColumn.id]; }
  [[nodiscard]] const Column& Widen(const Column& integers) const;

  std::shared_ptr<const std::string_view> bytes_;
  uint32_t order_count_ = 0;
  uint32_t loose_count_ = 0;
  ColumnRef time_ref_;
  const char* source_bytes_ = nullptr;
  Offsets sources_;
  PackedInts codec_of_row_;
  std::vector<std::shared_ptr<const SourceCodec>> codecs_;
  IdTable id_table_;
  Offsets runs_;  // By the merchant's ordinal.
  std::vector<Column> columns_;
  std::vector<uint32_t> column_ids_;  // Of `columns_`, ascending, and close together for the cache.
  const Column* time_ = nullptr;
  mutable std::mutex mutex_;  // Guards `widened_`.
  mutable std::map<uint32_t, std::unique_ptr<OwnedColumn>> widened_;
  Level level_{*this};
};

}  // namespace ordex
