#include "index/store/parcel.h"

#include <algorithm>

#include "index/schema/document.h"
#include "index/store/batch.h"
#include "index/store/merge_input.h"

namespace ordex {
namespace {

// Replaces the ordinals from `first_entry` on with positions in `values.terms`, to which it adds
// only the terms that they name, in order.
void AddUsedTerms(const Dictionary& dictionary, size_t first_entry, ColumnValues& values) {
  const std::span<int64_t> ordinals = std::span(values.values).subspan(first_entry);
  std::vector<uint64_t> used((dictionary.size() + 63) / 64);
  for (const int64_t ordinal : ordinals) used[ordinal / 64] |= uint64_t{1} << (ordinal % 64);
  std::vector<uint32_t> first_positions(used.size());
  for (size_t word = 0; word < used.size(); ++word) {
    first_positions[word] = static_cast<uint32_t>(values.terms.size());
    for (uint64_t bits = used[word]; bits != 0; bits &= bits - 1)
      values.AddTerm(dictionary.PartsOf((word * 64) + std::countr_zero(bits)));
  }
  for (int64_t& ordinal : ordinals) {
    ordinal = first_positions[ordinal / 64] +
              std::popcount(used[ordinal / 64] & ((uint64_t{1} << (ordinal % 64)) - 1));
  }
}

class ParcelContent final : public SegmentContent {
 public:
  ParcelContent(std::vector<RowRef> rows, int64_t move) : rows_(std::move(rows)), move_(move) {
    std::ranges::sort(rows_, {}, [](RowRef row) { return std::pair(row.segment, row.row); });
    for (const auto [segment, row] : rows_) {
      states_.push_back(row < segment->order_count() ? RowState::kOrder : RowState::kTombstone);
      if (segments_.empty() || segments_.back() != segment) segments_.push_back(segment);
    }
  }

  [[nodiscard]] std::span<const RowState> states() const override { return states_; }
  [[nodiscard]] ColumnRef time_column() const override { return segments_[0]->time_ref(); }
  [[nodiscard]] StoredSource SourceOf(uint32_t row) const override {
    return rows_[row].segment->SourceOf(rows_[row].row);
  }
  [[nodiscard]] std::vector<ColumnRef> Columns() const override {
    return ColumnsOf(segments_, {kMoveColumn});
  }

  [[nodiscard]] ColumnValues TakeValues(ColumnRef column) override {
    ColumnValues values;
    values.rows.reserve(rows_.size());
    values.values.reserve(rows_.size());
    if (column == kSeqColumn || column == kTermColumn || column == kMoveColumn) {
      for (uint32_t row = 0; row < rows_.size(); ++row)
        values.Add(row, column == kSeqColumn ? row + 1 : move_);
      return values;
    }
    uint32_t row = 0;
    for (const Segment* segment : segments_) {
      const Column* stored = segment->Find(column);
      const size_t first_entry = values.values.size();
      for (; row < rows_.size() && rows_[row].segment == segment; ++row) {
        if (stored == nullptr || rows_[row].row >= stored->row_count()) continue;
        const Span entries = stored->Entries(rows_[row].row);
        for (uint32_t entry = entries.begin; entry < entries.end; ++entry)
          values.Add(row, stored->ValueAt(entry));
      }
      if (stored != nullptr && HasTerms(column.kind))
        AddUsedTerms(stored->dictionary(), first_entry, values);
    }
    return values;
  }

 private:
  std::vector<RowRef> rows_;
  int64_t move_;
  std::vector<RowState> states_;
  std::vector<const Segment*> segments_;
};

std::string Write(SegmentContent& content) {
  ByteWriter out;
  out.buffer().reserve(content.states().size() * 600);
  WriteSegment(content, nullptr, out);
  return std::move(out.buffer());
}

}  // namespace

std::string CutParcel(std::vector<RowRef> rows, int64_t move) {
  ParcelContent content(std::move(rows), move);
  return Write(content);
}

absl::StatusOr<std::string> RebuildParcel(std::span<const RowRef> rows, const Schema& schema,
                                          int64_t move) {
  Batch batch(std::make_shared<Snapshot>(), schema.time_column());
  JsonDocument json;
  Document document;
  std::string source;
  int64_t seq = 0;
  for (const RowRef row : rows) {
    Change change = ReadChange(row, source);
    change.stamp = {change.stamp.version, 0, ++seq};
    change.move = move;
    if (change.presence == Presence::kOrder) {
      ASSIGN_OR_RETURN(const Json* order, json.ParseObject(SplitStored(change.source).source));
      if (const absl::Status fit = ParseDocument(schema, *order, {}, document); !fit.ok()) {
        // Without the value: this is kept in the map, which no erasure reaches.
        return Error(
            Fault::kBadDocument, "the order {}{} does not fit the new mapping in its field {}",
            Quoted(change.id), change.merchant.empty() ? "" : " of " + Quoted(change.merchant),
            Quoted(FieldOf(fit)));
      }
    }
    batch.Add(change, change.presence == Presence::kOrder ? &document : nullptr, std::nullopt);
  }
  return Write(batch);
}

std::shared_ptr<const Segment> OpenParcel(std::string_view parcel, int64_t after_seq,
                                          int64_t term) {
  struct Body {
    std::string copy;
    std::string_view bytes;
  };
  const auto body = std::make_shared<Body>(Body{std::string(parcel)});
  body->bytes = body->copy;
  const std::shared_ptr<const std::string_view> bytes(body, &body->bytes);
  // A column stores its values as distances from their least, so only that has to change.
  const Segment as_sent(bytes);
  for (const auto& [column, least] :
       {std::pair(kSeqColumn, after_seq + 1), std::pair(kTermColumn, term)})
    std::memcpy(&body->copy[as_sent.Find(column)->stored_min() - body->copy.data()], &least,
                sizeof(least));
  return std::make_shared<Segment>(bytes);
}

}  // namespace ordex
