#include "index/segment/segment_writer.h"

#include <algorithm>
#include <numeric>

#include "base/hash.h"
#include "index/segment/column_writer.h"
#include "index/segment/id_table.h"
#include "index/segment/sort_runs.h"
#include "index/segment/term_sort.h"

namespace ordex {
namespace {

struct RowKey {
  uint32_t group;  // The merchant's ordinal, with the top bit set for a tombstone.
  uint32_t id;
  int64_t time;
  uint32_t row;
};

constexpr uint32_t kTombstoneBit = 1U << 31;

class SegmentWriter {
 public:
  SegmentWriter(SegmentContent& content, ByteWriter& out)
      : content_(content),
        states_(content.states()),
        has_dead_rows_(std::ranges::contains(states_, RowState::kDead)),
        out_(out) {}

  std::vector<uint32_t> Write(const SourceCodec* codec) {
    ColumnValues ids = TakeLive(kIdColumn);
    ColumnValues merchants = TakeLive(kMerchantColumn);
    ColumnValues times = TakeLive(content_.time_column());
    SortRows(ids, merchants, times);

    const uint64_t source_bytes = WriteSources(codec);
    out_.Number(order_count_);
    out_.Number(content_.time_column().id);
    WriteIdTable(ids);
    WriteRuns(merchants.terms.size());

    const std::vector<ColumnRef> columns = content_.Columns();
    out_.Number(columns.size());
    Put(kIdColumn, std::move(ids));
    Put(kMerchantColumn, std::move(merchants));
    for (const ColumnRef column : std::span(columns).subspan(2)) {
      if (!out_.ok()) break;
      Put(column, column == content_.time_column() ? std::exchange(times, {}) : TakeLive(column));
    }
    out_.Number(0);
    out_.Number(source_bytes);
    out_.Append(std::string(kReadSlackBytes, '\0'));
    return std::move(new_rows_);
  }

 private:
  ColumnValues TakeLive(ColumnRef column) {
    ColumnValues taken = content_.TakeValues(column);
    if (has_dead_rows_) {
      size_t kept = 0;
      for (size_t i = 0; i < taken.rows.size(); ++i) {
        taken.rows[kept] = taken.rows[i];
        taken.values[kept] = taken.values[i];
        kept += states_[taken.rows[i]] != RowState::kDead ? 1 : 0;
      }
      taken.rows.resize(kept);
      taken.values.resize(kept);
    }
    if (HasTerms(column.kind)) SortTerms(taken);
    return taken;
  }

  void SortRows(const ColumnValues& ids, const ColumnValues& merchants, const ColumnValues& times) {
    std::vector<int64_t> time_of(states_.size(), kLowest);
    for (size_t i = 0; i < times.rows.size(); ++i) time_of[times.rows[i]] = times.values[i];
    keys_.reserve(ids.rows.size());
    for (size_t i = 0; i < ids.rows.size(); ++i) {
      const uint32_t row = ids.rows[i];
      const bool is_order = states_[row] == RowState::kOrder;
      order_count_ += is_order ? 1 : 0;
      keys_.push_back({static_cast<uint32_t>(merchants.values[i]) | (is_order ? 0 : kTombstoneBit),
                       static_cast<uint32_t>(ids.values[i]), time_of[row], row});
    }
    SortRuns(keys_, [](const RowKey& a, const RowKey& b) {
      if (a.group != b.group) return a.group < b.group;
      return a.time != b.time ? a.time > b.time : a.id > b.id;
    });
    new_rows_.assign(states_.size(), kDroppedRow);
    for (uint32_t row = 0; row < keys_.size(); ++row) new_rows_[keys_[row].row] = row;
  }

  uint64_t WriteSources(const SourceCodec* codec) {
    std::vector<const SourceCodec*> codecs;
    std::vector<uint32_t> codec_of_row(keys_.size());
    std::vector<uint32_t> offsets(keys_.size() + 1);
    std::string plain;
    std::string buffer;
    for (size_t row = 0; row < keys_.size() && out_.ok(); ++row) {
      StoredSource source = content_.SourceOf(keys_[row].row);
      if (source.GainsFrom(codec)) {
        if (source.codec != nullptr) source.Read(plain);
        source = {codec->Pack(source.codec != nullptr ? plain : source.bytes, buffer), codec};
      }
      const auto known = std::ranges::find(codecs, source.codec);
      codec_of_row[row] = static_cast<uint32_t>(known - codecs.begin());
      if (known == codecs.end()) codecs.push_back(source.codec);
      out_.Append(source.bytes);
      offsets[row + 1] = offsets[row] + static_cast<uint32_t>(source.bytes.size());
    }
    Offsets::Write(out_, offsets);
    PackedInts::Write(out_, keys_.size(), codecs.size() - 1, PackedInts::Packing::kTight,
                      [&](size_t row) { return codec_of_row[row]; });
    out_.Number(codecs.size());
    for (const SourceCodec* used : codecs)
      out_.Blob(used != nullptr ? used->dictionary() : std::string_view());
    return offsets.back();
  }

  void WriteIdTable(const ColumnValues& ids) {
    std::vector<uint64_t> hashes(keys_.size());
    for (size_t row = 0; row < keys_.size(); ++row)
      hashes[row] = StableHash(ids.terms[keys_[row].id]);
    IdTable::Write(out_, hashes);
  }

  void WriteRuns(size_t merchant_count) {
    std::vector<uint32_t> starts(merchant_count + 1);
    for (uint32_t row = 0; row < order_count_; ++row) ++starts[keys_[row].group + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    Offsets::Write(out_, starts);
  }

  void Put(ColumnRef column, ColumnValues values) {
    if (values.rows.empty()) return;
    for (uint32_t& row : values.rows) row = new_rows_[row];
    const bool covers_tombstones = column.id < kFirstFieldColumn;
    out_.Number(1);
    WriteColumn(out_, column,
                covers_tombstones ? static_cast<uint32_t>(keys_.size()) : order_count_, values);
  }

  SegmentContent& content_;
  std::span<const RowState> states_;
  bool has_dead_rows_;
  ByteWriter& out_;
  std::vector<RowKey> keys_;  // In the new order.
  std::vector<uint32_t> new_rows_;
  uint32_t order_count_ = 0;
};

}  // namespace

std::vector<uint32_t> WriteSegment(SegmentContent& content, const SourceCodec* codec,
                                   ByteWriter& out) {
  return SegmentWriter(content, out).Write(codec);
}

}  // namespace ordex
