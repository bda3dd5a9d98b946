#include "index/segment/segment.h"

#include <algorithm>

namespace ordex {

Segment::Segment(std::shared_ptr<const std::string_view> bytes) : bytes_(std::move(bytes)) {
  const std::string_view content = bytes_->substr(0, bytes_->size() - kReadSlackBytes);
  ByteReader in(content);
  source_bytes_ = in.Take(Load<uint64_t>(content.end() - sizeof(uint64_t))).data();
  sources_ = Offsets(in);
  codec_of_row_ = PackedInts(in);
  for (uint64_t left = in.Number(); left > 0; --left) {
    const std::string_view dictionary = in.Blob();
    codecs_.push_back(dictionary.empty() ? nullptr : SourceCodec::For(dictionary));
  }
  order_count_ = static_cast<uint32_t>(in.Number());
  time_ref_ = {static_cast<uint32_t>(in.Number()), ValueKind::kInteger};
  id_table_ = IdTable(in);
  runs_ = Offsets(in);
  columns_.reserve(in.Number());
  while (in.Number() != 0) column_ids_.push_back(columns_.emplace_back(in).ref().id);
  time_ = Find(time_ref_);
  const auto is_dense = [](const auto& codec) { return codec != nullptr && codec->is_dense(); };
  loose_count_ = order_count_;
  if (std::ranges::none_of(codecs_, is_dense)) return;
  for (uint32_t row = 0; row < order_count_; ++row)
    loose_count_ -= is_dense(codecs_[codec_of_row_[row]]) ? 1 : 0;
}

const Column* Segment::Find(ColumnRef column) const {
  const auto found = std::ranges::lower_bound(column_ids_, column.id);
  if (found == column_ids_.end() || *found != column.id) return nullptr;
  const Column& stored = columns_[found - column_ids_.begin()];
  const bool has_widened =
      stored.ref().kind == ValueKind::kInteger && column.kind == ValueKind::kFloat;
  return has_widened ? &Widen(stored) : &stored;
}

const Column& Segment::Widen(const Column& integers) const {
  const std::lock_guard lock(mutex_);
  std::unique_ptr<OwnedColumn>& widened = widened_[integers.ref().id];
  if (widened != nullptr) return widened->column();
  ColumnValues values;
  integers.AppendTo(0, values);
  values.Widen();
  widened = std::make_unique<OwnedColumn>(ColumnRef{integers.ref().id, ValueKind::kFloat},
                                          integers.row_count(), values);
  return widened->column();
}

Span Segment::RunOf(std::string_view merchant, int64_t earliest, int64_t latest) const {
  const std::optional<uint32_t> ordinal = columns_[kMerchantColumn.id].dictionary().Find(merchant);
  if (!ordinal) return {};
  Span run = runs_[*ordinal];
  const auto time_of = [this](uint32_t row) {
    return time_ != nullptr ? time_->FirstOr(row, kLowest) : kLowest;
  };
  // Looking at the ends first saves most searches, as a segment covers a short stretch of time.
  if (run.empty() || time_of(run.begin) < earliest) return {};
  if (time_of(run.begin) > latest) {
    run.begin = PartitionPoint(run, [&](uint32_t row) { return time_of(row) > latest; });
  }
  if (!run.empty() && earliest != kLowest && time_of(run.end - 1) < earliest) {
    run.end = PartitionPoint(run, [&](uint32_t row) { return time_of(row) >= earliest; });
  }
  return run;
}

Span Segment::TombstonesOf(std::string_view merchant) const {
  const Span all{order_count_, row_count()};
  return {PartitionPoint(all, [&](uint32_t row) { return MerchantOf(row) < merchant; }),
          PartitionPoint(all, [&](uint32_t row) { return MerchantOf(row) <= merchant; })};
}

std::string_view Segment::RoutingOf(uint32_t row) const {
  const Column* routing = Find(kRoutingColumn);
  const int64_t ordinal = routing != nullptr ? routing->FirstOr(row, -1) : -1;
  return ordinal < 0 ? std::string_view() : routing->dictionary().PartsOf(ordinal).rest;
}

Stamp Segment::StampOf(uint32_t row) const {
  return {.version = columns_[kVersionColumn.id].FirstOr(row, 0),
          .term = columns_[kTermColumn.id].FirstOr(row, 0),
          .seq = columns_[kSeqColumn.id].FirstOr(row, 0)};
}

StoredSource Segment::SourceOf(uint32_t row) const {
  const Span span = sources_[row];
  return {{source_bytes_ + span.begin, span.size()}, codecs_[codec_of_row_[row]].get()};
}

}  // namespace ordex
