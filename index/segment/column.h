#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "index/segment/dictionary.h"
#include "index/segment/packed_ints.h"
#include "index/segment/postings.h"
#include "index/segment/row_set.h"
#include "index/value.h"

namespace ordex {

// A column while it is being built or merged: one entry for each value.
struct ColumnValues {
  std::vector<uint32_t> rows;   // In any order, but a row's own entries keep theirs.
  std::vector<int64_t> values;  // Numbers, or positions in `terms`.
  std::vector<std::string_view> terms;
  std::unique_ptr<Arena> joined;  // Holds those that no segment has in one piece.

  void Add(uint32_t row, int64_t value) {
    rows.push_back(row);
    values.push_back(value);
  }
  void AddTerm(Dictionary::Parts term) {
    if (term.prefix.empty()) return terms.push_back(term.rest);
    if (joined == nullptr) joined = std::make_unique<Arena>();
    terms.push_back(joined->Join(term.prefix, term.rest));
  }
  // Turns integers into the floats that they equal.
  void Widen() {
    for (int64_t& value : values) value = SortableBits(static_cast<double>(value));
  }
};

// One field's values for the rows of a segment: a view of the segment's bytes. A value is a
// number or a term's ordinal, and is stored as a code: (value - min) / step.
class Column {
 public:
  enum class Layout : uint8_t {
    kDense,   // A code for each row, with max_code + 1 where it has no value.
    kLists,   // Any number of codes for each row.
    kSparse,  // Lists for the few rows that have any.
  };

  struct CodeRange {
    uint64_t low;
    uint64_t high;  // Inclusive.
  };

  explicit Column(ByteReader& in);

  [[nodiscard]] ColumnRef ref() const { return ref_; }
  [[nodiscard]] bool is_dense() const { return layout_ == Layout::kDense; }

  // Whether some row of a dense column lacks a value.
  [[nodiscard]] bool has_gaps() const { return has_gaps_; }
  [[nodiscard]] uint32_t row_count() const { return row_count_; }
  [[nodiscard]] uint64_t max_code() const { return max_code_; }
  // Where among the segment's bytes its least value is.
  [[nodiscard]] const char* stored_min() const { return stored_min_; }
  [[nodiscard]] const PackedInts& codes() const { return codes_; }
  [[nodiscard]] const Dictionary& dictionary() const { return dictionary_; }
  [[nodiscard]] const Postings& postings() const { return postings_; }

  // Of a text: how many real words the row has.
  [[nodiscard]] uint32_t LengthOf(uint32_t row) const {
    return static_cast<uint32_t>(lengths_[row]);
  }

  // Where the row's values are in codes().
  [[nodiscard]] Span Entries(uint32_t row) const {
    if (layout_ == Layout::kDense) return {row, row + (codes_[row] <= max_code_ ? 1 : 0)};
    return layout_ == Layout::kLists ? lists_[row] : SparseEntries(row);
  }
  [[nodiscard]] int64_t Decode(uint64_t code) const {
    return static_cast<int64_t>(min_ + (code * step_));
  }
  [[nodiscard]] int64_t ValueAt(uint32_t entry) const { return Decode(codes_[entry]); }
  [[nodiscard]] int64_t FirstOr(uint32_t row, int64_t fallback) const {
    const Span entries = Entries(row);
    return entries.empty() ? fallback : ValueAt(entries.begin);
  }
  // A number as it is, and an ordinal as its term.
  [[nodiscard]] Value Materialize(int64_t value) const;

  // The codes of the values from `low` to `high`; nothing if the column can have none.
  [[nodiscard]] std::optional<CodeRange> CodesBetween(int64_t low, int64_t high) const;

  // Keeps the rows that have a code for which `wanted` holds.
  template <typename Predicate>
  void KeepRows(RowSet& rows, Predicate wanted) const {
    if (IsMostOfTheLists(rows)) {
      return KeepByEntries(rows, [&](RowSet& entries) {
        entries.KeepOfAll(
            [codes = codes_, &wanted](uint32_t entry) { return wanted(codes[entry]); });
      });
    }
    if (layout_ == Layout::kSparse) KeepListedRows(rows);
    rows.KeepIf([&](uint32_t row) {
      const Span entries = Entries(row);
      for (uint32_t entry = entries.begin; entry < entries.end; ++entry) {
        if (wanted(codes_[entry])) return true;
      }
      return false;
    });
  }
  void KeepRows(RowSet& rows, CodeRange range) const;

  // Appends every entry and term, with `first_row` added to the rows.
  void AppendTo(uint32_t first_row, ColumnValues& out) const;

 private:
  [[nodiscard]] uint32_t FirstListFrom(uint32_t row) const;
  [[nodiscard]] Span SparseEntries(uint32_t row) const;
  void KeepListedRows(RowSet& rows) const;
  // Lists of uneven lengths are far quicker to read as one. `narrow` gets whole windows of entries.
  [[nodiscard]] bool IsMostOfTheLists(const RowSet& rows) const {
    return layout_ == Layout::kLists && 2 * rows.Count() >= rows.window().size();
  }
  void KeepByEntries(RowSet& rows, absl::FunctionRef<void(RowSet&)> narrow) const;

  ColumnRef ref_;
  Layout layout_ = Layout::kDense;
  bool has_gaps_ = false;
  uint32_t row_count_ = 0;
  uint64_t min_ = 0;
  uint64_t step_ = 1;
  uint64_t max_code_ = 0;
  PackedInts codes_;
  Offsets lists_;
  PackedInts listed_rows_;
  Dictionary dictionary_;
  PackedInts lengths_;
  Postings postings_;
  const char* stored_min_ = nullptr;
};

// A column that was made in memory, with its bytes.
class OwnedColumn {
 public:
  OwnedColumn(ColumnRef ref, uint32_t row_count, const ColumnValues& values);
  OwnedColumn(const OwnedColumn&) = delete;
  OwnedColumn& operator=(const OwnedColumn&) = delete;
  ~OwnedColumn() = default;

  [[nodiscard]] const Column& column() const { return column_; }

 private:
  std::string bytes_;
  Column column_;
};

}  // namespace ordex
