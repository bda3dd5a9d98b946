#pragma once

#include <string_view>

#include "migration/tables/spelling.h"

namespace ordex {

// The instant of a date as people and spreadsheets write them: 2026-03-01 08:00, 1/3/2026 8:00 PM,
// 1 March 2026, 2026年3月1日, 20260301, or seconds or milliseconds since 1970. Fails with
// kBadArgument if only a flag can say what it means, and with kBadDocument if it is no date.
[[nodiscard]] absl::StatusOr<int64_t> ReadWrittenDate(std::string_view text,
                                                      const Spelling& spelling);

// Debezium's form of a date or time without a zone: the days, milliseconds, microseconds or
// nanoseconds that the clock on the wall is past 1970.
[[nodiscard]] absl::StatusOr<int64_t> ReadWallClock(std::string_view number, absl::TimeZone zone);

}  // namespace ordex
