#include "index/segment/column.h"

#include "index/segment/scan.h"

namespace ordex {

Column::Column(ByteReader& in) {
  ref_.id = static_cast<uint32_t>(in.Number());
  ref_.kind = static_cast<ValueKind>(in.Number());
  layout_ = static_cast<Layout>(in.Number());
  has_gaps_ = in.Number() != 0;
  row_count_ = static_cast<uint32_t>(in.Number());
  stored_min_ = in.Take(sizeof(min_)).data();
  min_ = Load<uint64_t>(stored_min_);
  step_ = in.Number();
  max_code_ = in.Number();
  if (layout_ == Layout::kSparse) listed_rows_ = PackedInts(in);
  if (layout_ != Layout::kDense) lists_ = Offsets(in);
  codes_ = PackedInts(in);
  if (!HasTerms(ref_.kind)) return;
  dictionary_ = Dictionary(in);
  if (ref_.kind == ValueKind::kText) lengths_ = PackedInts(in);
  if (in.Number() != 0) postings_ = Postings(in, row_count_);
}

Value Column::Materialize(int64_t value) const {
  return HasTerms(ref_.kind) ? Value(dictionary_[value]) : Value(value);
}

std::optional<Column::CodeRange> Column::CodesBetween(int64_t low, int64_t high) const {
  low = std::max(low, Decode(0));
  high = std::min(high, Decode(max_code_));
  if (low > high) return std::nullopt;
  const uint64_t above_min = static_cast<uint64_t>(low) - min_;
  const CodeRange range{(above_min / step_) + (above_min % step_ != 0 ? 1 : 0),
                        (static_cast<uint64_t>(high) - min_) / step_};
  return range.low <= range.high ? std::optional(range) : std::nullopt;
}

void Column::KeepRows(RowSet& rows, CodeRange range) const {
  if (is_dense()) return KeepCodesBetween(codes_, range.low, range.high, rows);
  if (codes_.width() <= 4 && IsMostOfTheLists(rows)) {
    return KeepByEntries(
        rows, [&](RowSet& entries) { KeepCodesBetween(codes_, range.low, range.high, entries); });
  }
  KeepRows(rows, [range](uint64_t code) { return code - range.low <= range.high - range.low; });
}

void Column::KeepByEntries(RowSet& rows, absl::FunctionRef<void(RowSet&)> narrow) const {
  constexpr uint32_t kGroup = Offsets::kGroup;
  const Span window = rows.window();
  const Offsets lists = lists_;
  RowSet found = RowSet::None(window);
  uint32_t row = window.begin;
  const uint32_t end = lists.Start(window.end);
  for (uint32_t first = lists.Start(row); first < end; first += RowSet::kMaxRows) {
    RowSet entries = RowSet::All({first, std::min(end, first + RowSet::kMaxRows)});
    narrow(entries);
    entries.ForEach([&](uint32_t entry) {
      while (row + kGroup < window.end && lists.Start(row + kGroup) <= entry) row += kGroup;
      row += lists.Start(row + 1) <= entry ? 1 : 0;  // A coin toss, so not left to a branch.
      while (lists.Start(row + 1) <= entry) ++row;
      found.Add(row);
    });
  }
  rows.Intersect(found);
}

uint32_t Column::FirstListFrom(uint32_t row) const {
  return PartitionPoint({0, listed_rows_.size()},
                        [&](uint32_t list) { return listed_rows_[list] < row; });
}

Span Column::SparseEntries(uint32_t row) const {
  const uint32_t list = FirstListFrom(row);
  return list < listed_rows_.size() && listed_rows_[list] == row ? lists_[list] : Span{};
}

void Column::KeepListedRows(RowSet& rows) const {
  RowSet listed = RowSet::None(rows.window());
  const uint32_t end = FirstListFrom(rows.window().end);
  for (uint32_t list = FirstListFrom(rows.window().begin); list < end; ++list) {
    listed.Add(static_cast<uint32_t>(listed_rows_[list]));
  }
  rows.Intersect(listed);
}

void Column::AppendTo(uint32_t first_row, ColumnValues& out) const {
  // A column with terms has a min of 0 and a step of 1, so this also shifts its ordinals.
  const uint64_t origin = min_ + out.terms.size();
  size_t size = out.rows.size();
  out.rows.resize(size + codes_.size());
  out.values.resize(size + codes_.size());
  uint32_t* const rows = out.rows.data();
  int64_t* const values = out.values.data();
  if (is_dense()) {
    for (uint32_t row = 0; row < row_count_; ++row) {
      const uint64_t code = codes_[row];
      rows[size] = first_row + row;
      values[size] = static_cast<int64_t>(origin + (code * step_));
      size += code <= max_code_ ? 1 : 0;
    }
  } else {
    for (uint32_t list = 0, entry = 0; list < lists_.size(); ++list) {
      const auto row = static_cast<uint32_t>(layout_ == Layout::kLists ? list : listed_rows_[list]);
      for (const uint32_t end = lists_.Start(list + 1); entry < end; ++entry, ++size) {
        rows[size] = first_row + row;
        values[size] = static_cast<int64_t>(origin + (codes_[entry] * step_));
      }
    }
  }
  out.rows.resize(size);
  out.values.resize(size);
  for (uint32_t ordinal = 0; ordinal < dictionary_.size(); ++ordinal) {
    out.AddTerm(dictionary_.PartsOf(ordinal));
  }
}

}  // namespace ordex
