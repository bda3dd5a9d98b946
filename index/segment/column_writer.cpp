#include "index/segment/column_writer.h"

#include <algorithm>
#include <numeric>

#include "index/analysis/analyzer.h"

namespace ordex {
namespace {

using Packing = PackedInts::Packing;

// Below these sizes, scanning the column is as quick as any index to it.
constexpr uint32_t kMinRowsForPostings = 64;
constexpr size_t kMinTermsForIndexes = 256;
// Smaller dictionaries are mostly in the tail, and soon merged.
constexpr size_t kMinTermsForPrefixes = 2048;
// Lists take a byte a row even where they are empty.
constexpr size_t kSparseRatio = 16;

struct Coding {
  uint64_t min = 0;
  uint64_t step = 1;
  uint64_t max_code = 0;

  [[nodiscard]] uint64_t Encode(int64_t value) const {
    const uint64_t above_min = static_cast<uint64_t>(value) - min;
    return step == 1 ? above_min : above_min / step;
  }
};

// The step pays off for dates in whole seconds and prices in whole units.
Coding ChooseCoding(const ColumnValues& column) {
  if (!column.terms.empty()) return {.max_code = column.terms.size() - 1};
  const auto [min, max] = std::ranges::minmax(column.values);
  Coding coding{.min = static_cast<uint64_t>(min)};
  uint64_t step = std::max<uint64_t>(coding.Encode(max), 1);
  for (size_t i = 0; i < column.values.size() && step > 1; ++i) {
    const uint64_t left_over = coding.Encode(column.values[i]) % step;
    if (left_over != 0) step = std::gcd(step, left_over);
  }
  coding.step = step;
  coding.max_code = coding.Encode(max);
  return coding;
}

// The codes in order of row. List i is codes[starts[i]] up to codes[starts[i + 1]].
struct Lists {
  std::vector<uint32_t> rows;  // The row of each list, if sparse. Otherwise list i is row i.
  std::vector<uint32_t> starts;
  std::vector<uint64_t> codes;
};

Lists GroupSparse(const ColumnValues& column, Coding coding) {
  std::vector<uint32_t> order(column.rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t entry) { return column.rows[entry]; });
  Lists lists;
  for (const uint32_t entry : order) {
    if (lists.rows.empty() || lists.rows.back() != column.rows[entry]) {
      lists.rows.push_back(column.rows[entry]);
      lists.starts.push_back(static_cast<uint32_t>(lists.codes.size()));
    }
    lists.codes.push_back(coding.Encode(column.values[entry]));
  }
  lists.starts.push_back(static_cast<uint32_t>(lists.codes.size()));
  return lists;
}

Lists GroupByRow(const ColumnValues& column, Coding coding, uint32_t row_count) {
  Lists lists{.starts = std::vector<uint32_t>(row_count + 2),
              .codes = std::vector<uint64_t>(column.rows.size())};
  for (const uint32_t row : column.rows) ++lists.starts[row + 2];
  std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
  for (size_t i = 0; i < column.rows.size(); ++i) {
    lists.codes[lists.starts[column.rows[i] + 1]++] = coding.Encode(column.values[i]);
  }
  lists.starts.pop_back();
  return lists;
}

// One code for each row; nothing if a row has two, or no code is free to mean "none".
std::optional<std::vector<uint64_t>> SpreadByRow(const ColumnValues& column, Coding coding,
                                                 uint32_t row_count) {
  const uint64_t none = coding.max_code + 1;
  if (column.rows.size() > row_count || none == 0) return std::nullopt;
  std::vector<uint64_t> codes(row_count, none);
  for (size_t i = 0; i < column.rows.size(); ++i) {
    if (codes[column.rows[i]] != none) return std::nullopt;
    codes[column.rows[i]] = coding.Encode(column.values[i]);
  }
  return codes;
}

void WriteLengths(ByteWriter& out, uint32_t row_count, const ColumnValues& values) {
  const int64_t word_count =
      std::ranges::lower_bound(values.terms, kAfterAllTerms) - values.terms.begin();
  std::vector<uint32_t> lengths(row_count);
  for (size_t i = 0; i < values.rows.size(); ++i)
    lengths[values.rows[i]] += values.values[i] < word_count ? 1 : 0;
  PackedInts::Write(out, row_count, std::ranges::max(lengths), Packing::kTight,
                    [&lengths](size_t row) { return lengths[row]; });
}

void WritePostings(ByteWriter& out, uint32_t row_count, size_t term_count, const Lists& lists) {
  std::vector<uint32_t> starts(term_count + 3);  // With room for the code that means "none".
  for (const uint64_t code : lists.codes) ++starts[code + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<uint32_t> rows(lists.codes.size());
  if (lists.starts.empty()) {
    for (uint32_t row = 0; row < row_count; ++row) rows[starts[lists.codes[row] + 1]++] = row;
  }
  for (uint32_t list = 0; list + 1 < lists.starts.size(); ++list) {
    const uint32_t row = lists.rows.empty() ? list : lists.rows[list];
    for (uint32_t entry = lists.starts[list]; entry < lists.starts[list + 1]; ++entry) {
      rows[starts[lists.codes[entry] + 1]++] = row;
    }
  }
  Postings::Write(out, row_count, std::span(starts).first(term_count + 1), rows);
}

}  // namespace

void WriteColumn(ByteWriter& out, ColumnRef column, uint32_t row_count,
                 const ColumnValues& values) {
  using enum Column::Layout;
  const Coding coding = ChooseCoding(values);
  Column::Layout layout = kLists;
  Lists lists;
  if (values.rows.size() * kSparseRatio < row_count) {
    layout = kSparse;
    lists = GroupSparse(values, coding);
  } else if (auto codes = SpreadByRow(values, coding, row_count)) {
    layout = kDense;
    lists.codes = *std::move(codes);
  } else {
    lists = GroupByRow(values, coding, row_count);
  }
  const uint64_t has_gaps = layout == kDense && values.rows.size() < row_count ? 1 : 0;

  for (const uint64_t number :
       {uint64_t{column.id}, static_cast<uint64_t>(column.kind), static_cast<uint64_t>(layout),
        has_gaps, uint64_t{row_count}, coding.min, coding.step, coding.max_code}) {
    out.Number(number);
  }
  if (layout == kSparse) {
    PackedInts::Write(out, lists.rows.size(), row_count, Packing::kTight,
                      [&](size_t i) { return lists.rows[i]; });
  }
  if (layout != kDense) Offsets::Write(out, lists.starts);
  Packing packing = layout == kDense ? Packing::kScannable : Packing::kTight;
  if (column.kind == ValueKind::kText) packing = Packing::kInLanes;
  PackedInts::Write(out, lists.codes.size(), coding.max_code + has_gaps, packing,
                    [codes = lists.codes.data()](size_t i) { return codes[i]; });
  if (!HasTerms(column.kind)) return;

  const bool has_many_terms = values.terms.size() >= kMinTermsForIndexes;
  Dictionary::Write(out, values.terms,
                    {.with_last_digits = has_many_terms && column.kind == ValueKind::kKeyword,
                     .shares_prefixes = values.terms.size() >= kMinTermsForPrefixes &&
                                        column != kMerchantColumn && column != kRoutingColumn});
  if (column.kind == ValueKind::kText) WriteLengths(out, row_count, values);
  // The segment finds a merchant's run and an id's row by itself.
  const bool has_postings = row_count >= kMinRowsForPostings && column != kMerchantColumn &&
                            column != kIdColumn && column.kind != ValueKind::kPassage &&
                            (has_many_terms || layout != kDense);
  out.Number(has_postings ? 1 : 0);
  if (has_postings) WritePostings(out, row_count, values.terms.size(), lists);
}

namespace {

Column WriteAndOpen(ColumnRef ref, uint32_t row_count, const ColumnValues& values,
                    std::string& bytes) {
  ByteWriter out;
  WriteColumn(out, ref, row_count, values);
  bytes = std::move(out.buffer().append(kReadSlackBytes, '\0'));
  ByteReader in(bytes);
  return Column(in);
}

}  // namespace

OwnedColumn::OwnedColumn(ColumnRef ref, uint32_t row_count, const ColumnValues& values)
    : column_(WriteAndOpen(ref, row_count, values, bytes_)) {}

}  // namespace ordex
