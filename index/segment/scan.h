#pragma once

#include <cstdint>

#include "index/segment/packed_ints.h"
#include "index/segment/row_set.h"

namespace ordex {

// Keeps the rows whose entry in `codes` is from `low` to `high`, with the widest vector
// instructions that the processor has. Requires: `codes` is scannable and has an entry for each
// row; `low <= high`, and both fit its width.
void KeepCodesBetween(const PackedInts& codes, uint64_t low, uint64_t high, RowSet& rows);

}  // namespace ordex
