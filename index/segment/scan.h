#pragma once

#include <cstdint>
#include <string_view>

#include "index/segment/packed_ints.h"
#include "index/segment/row_set.h"

namespace ordex {

// Keeps the rows whose entry in `codes` is from `low` to `high`, with the widest vector
// instructions that the processor has. Requires: `codes` is scannable and has an entry for each
// row; `low <= high`, and both fit its width.
void KeepCodesBetween(const PackedInts& codes, uint64_t low, uint64_t high, RowSet& rows);

// One step of a sequence.
struct CodeTest {
  enum Kind : uint8_t { kEqual, kOther, kAny };
  uint64_t code = 0;
  Kind kind = kEqual;
};

// Empties each of `lists` that has no consecutive codes that pass `tests`, which is not empty.
// Requires: `codes` is in lanes, and the tests' codes fit its width.
void KeepSequences(const PackedInts& codes, std::span<const CodeTest> tests, std::span<Span> lists);

// Whether `bytes` contain `piece`.
// Requires: `bytes` are a segment's, so that loads may overrun them; `piece` is not empty.
[[nodiscard]] bool HasPiece(std::string_view bytes, std::string_view piece);

}  // namespace ordex
