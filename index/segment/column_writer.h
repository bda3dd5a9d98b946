#pragma once

#include "index/segment/column.h"

namespace ordex {

// Writes what Column reads, in the layout that suits the values. Takes time linear in the entries
// and, unless they are sparse, in the rows.
//
// Requires: there is an entry; the terms are sorted, distinct and all used.
void WriteColumn(ByteWriter& out, ColumnRef column, uint32_t row_count, const ColumnValues& values);

}  // namespace ordex
