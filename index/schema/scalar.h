#pragma once

#include <absl/time/time.h>

#include <cstdint>
#include <string_view>

#include "index/schema/mapping.h"

// Reads the text of a value as the number that a column holds. Documents and queries share it.
namespace ordex {

// How to read a date that leaves out its offset or part of its time.
struct DateReading {
  absl::TimeZone zone = absl::UTCTimeZone();
  bool round_up = false;
};

// ISO 8601, or milliseconds since 1970.
[[nodiscard]] absl::StatusOr<int64_t> ParseDate(std::string_view text,
                                                const DateReading& reading = {});

// Any finite decimal number. A long double holds every 64-bit integer exactly.
[[nodiscard]] absl::StatusOr<long double> ParseDecimal(std::string_view text);

// Refuses what `type` cannot hold: a fraction is never cut off. Requires: a type without terms.
[[nodiscard]] absl::StatusOr<int64_t> ParseScalar(FieldType type, std::string_view text);

}  // namespace ordex
