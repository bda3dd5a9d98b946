#pragma once

#include <absl/time/time.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"

// Instants are milliseconds since 1970-01-01T00:00:00Z.
namespace ordex {

struct Timestamp {
  int64_t millis = 0;
  bool has_day = false;   // False for "2026" and "2026-03".
  bool has_time = false;  // False for "2026-03-01".
};

// Reads ISO 8601 as Elasticsearch's strict_date_optional_time does: a year, then optionally
// month, day, hour, minute, second, fraction and offset. As RFC 3339 allows, a space may replace
// the T if an offset follows. Without an offset the time is local to `zone`. With `round_up`, the
// parts of the time of day that were left out are as late as they can be.
[[nodiscard]] std::optional<Timestamp> ParseTimestamp(std::string_view text,
                                                      absl::TimeZone zone = absl::UTCTimeZone(),
                                                      bool round_up = false);

// Such as 2026-03-01T08:00:00.000+08:00, with Z for a zero offset.
[[nodiscard]] std::string FormatTimestamp(int64_t millis,
                                          absl::TimeZone zone = absl::UTCTimeZone());

// An IANA name such as Asia/Shanghai, or an offset such as +08:00.
[[nodiscard]] absl::StatusOr<absl::TimeZone> ParseTimeZone(std::string_view name);

// The instant at which clocks in `zone` first show `local`; if they skip it, the instant after.
[[nodiscard]] int64_t FirstInstantOf(absl::CivilSecond local, absl::TimeZone zone);

// A whole number and one of `units`, which are among ms, s, m, h, d and w: 500ms, 180d.
[[nodiscard]] std::optional<int64_t> ParseDuration(std::string_view text,
                                                   std::initializer_list<std::string_view> units);
// In the largest unit that divides it, up to days.
[[nodiscard]] std::string FormatDuration(int64_t millis);

[[nodiscard]] int64_t NowMillis();

}  // namespace ordex
