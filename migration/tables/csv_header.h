#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"

namespace ordex {

struct WantedColumn {
  std::string name;
  bool is_optional = false;
};

// The row of a CSV file that names its columns.
struct CsvHeader {
  char separator = ',';
  size_t line = 0;
  std::vector<std::string> names;
  std::vector<std::optional<size_t>> places;  // Of the wanted columns.

  // Finds the row, and the separator, that have the most of `wanted`, whatever their case, spaces
  // and punctuation. `start` is that of the file. Fails if a needed one is missing.
  [[nodiscard]] static absl::StatusOr<CsvHeader> Find(std::string_view start,
                                                      std::span<const WantedColumn> wanted);
};

}  // namespace ordex
