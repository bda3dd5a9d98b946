#pragma once

#include <span>

#include "index/segment/packed_ints.h"
#include "index/segment/row_set.h"

namespace ordex {

// For each term of a column, the rows that have it: a bitmap for a common term, and otherwise
// gaps as variable-length integers, with a skip entry for every 64.
class Postings {
 public:
  // The rows of term t are `rows[starts[t]]` up to `rows[starts[t + 1]]`, ascending. A row may
  // come more than once.
  static void Write(ByteWriter& out, uint32_t row_count, std::span<const uint32_t> starts,
                    std::span<uint32_t> rows);

  Postings() = default;
  Postings(ByteReader& in, uint32_t row_count)
      : offsets_(in), bytes_(in.Blob().data()), row_count_(row_count) {}

  [[nodiscard]] bool empty() const { return bytes_ == nullptr; }

  // Roughly the nanoseconds that AddRows() takes over `visited` rows in all.
  [[nodiscard]] uint32_t Cost(uint32_t ordinal, uint32_t visited) const;

  // Adds the term's rows to `rows`. May also set bits just outside its window.
  void AddRows(uint32_t ordinal, RowSet& rows) const;

 private:
  Offsets offsets_;
  const char* bytes_ = nullptr;
  uint32_t row_count_ = 0;
};

}  // namespace ordex
