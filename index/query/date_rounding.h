#pragma once

#include <absl/time/time.h>

#include <cstdint>

namespace ordex {

// Cuts time into the buckets of a date histogram, by the clocks of a time zone. A day on which
// they change has 23 or 25 hours, and an hour that they show twice is two buckets.
struct DateRounding {
  enum class Unit : uint8_t { kFixed, kDay, kWeek, kMonth, kQuarter, kYear };

  Unit unit = Unit::kFixed;
  int64_t fixed_millis = 1;
  absl::TimeZone zone = absl::UTCTimeZone();

  // The start of the bucket that holds `millis`. Never decreases as `millis` grows.
  [[nodiscard]] int64_t Floor(int64_t millis) const;
  // The start of the bucket after the one that begins at `start`.
  [[nodiscard]] int64_t Next(int64_t start) const;
};

}  // namespace ordex
