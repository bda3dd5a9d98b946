#pragma once

#include <cstdint>
#include <string_view>

#include "index/schema/mapping.h"

// Reads the text of a value as the number that a column holds. Documents and queries share it.
namespace ordex {

// Any finite decimal number. A long double holds every 64-bit integer exactly.
[[nodiscard]] absl::StatusOr<long double> ParseDecimal(std::string_view text);

// Refuses what `type` cannot hold: a fraction is never cut off. Requires: a type without terms.
[[nodiscard]] absl::StatusOr<int64_t> ParseScalar(FieldType type, std::string_view text);

}  // namespace ordex
