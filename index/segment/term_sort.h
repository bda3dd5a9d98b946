#pragma once

#include "index/segment/column.h"

namespace ordex {

// Makes the terms sorted and distinct, drops those that no entry uses, and renumbers the entries.
void SortTerms(ColumnValues& column);

}  // namespace ordex
