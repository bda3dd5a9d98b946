#pragma once

#include <string>
#include <vector>

#include "base/json.h"

namespace ordex {

// Rows in aligned columns, the first being the heading. A Chinese character counts as two columns
// of the terminal, and control characters are escaped so that no cell can drive it.
[[nodiscard]] std::string FormatTable(std::vector<std::vector<std::string>> rows);

// The values at a dotted path, through arrays, joined by commas.
[[nodiscard]] std::string CellAt(const Json& json, std::string_view path);

// A table with a row for each element of `array` and a column for each path.
[[nodiscard]] std::string FormatTable(const Json& array, const std::vector<std::string>& paths,
                                      size_t max_cell_width);

// Prints a line for each member of the object that is not null.
void PrintMembers(const Json& object);

}  // namespace ordex
