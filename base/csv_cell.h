#pragma once

#include <string>
#include <string_view>

namespace ordex {

// Appends a cell that a spreadsheet will neither run nor change.
void WriteCsvCell(std::string_view text, bool is_number, std::string& out);

}  // namespace ordex
