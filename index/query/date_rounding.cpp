#include "index/query/date_rounding.h"

#include "base/timestamp.h"

namespace ordex {
namespace {

using Unit = DateRounding::Unit;

absl::CivilDay FirstDay(Unit unit, absl::CivilDay day) {
  switch (unit) {
    case Unit::kWeek: return absl::PrevWeekday(day + 1, absl::Weekday::monday);
    case Unit::kMonth: return absl::CivilMonth(day);
    case Unit::kQuarter: return absl::CivilMonth(day) - ((day.month() - 1) % 3);
    case Unit::kYear: return absl::CivilYear(day);
    default: return day;
  }
}

absl::CivilDay Following(Unit unit, absl::CivilDay first) {
  switch (unit) {
    case Unit::kWeek: return first + 7;
    case Unit::kMonth: return absl::CivilMonth(first) + 1;
    case Unit::kQuarter: return absl::CivilMonth(first) + 3;
    case Unit::kYear: return absl::CivilYear(first) + 1;
    default: return first + 1;
  }
}

int64_t OffsetMillis(absl::TimeZone zone, int64_t millis) {
  return int64_t{zone.At(absl::FromUnixMillis(millis)).offset} * 1000;
}

}  // namespace

int64_t DateRounding::Floor(int64_t millis) const {
  if (unit != Unit::kFixed) {
    return FirstInstantOf(FirstDay(unit, absl::ToCivilDay(absl::FromUnixMillis(millis), zone)),
                          zone);
  }
  const int64_t offset = OffsetMillis(zone, millis);
  const int64_t into_bucket = (((millis + offset) % fixed_millis) + fixed_millis) % fixed_millis;
  const int64_t start = millis - into_bucket;
  if (OffsetMillis(zone, start) == offset) return start;

  // The clocks changed since the bucket began. If they skipped its start, it begins at the
  // change; otherwise it is the bucket that was running then.
  int64_t before = start;
  int64_t change = millis;
  while (before + 1 < change) {
    const int64_t middle = before + ((change - before) / 2);
    (OffsetMillis(zone, middle) == offset ? change : before) = middle;
  }
  return start + offset > before + OffsetMillis(zone, before) ? change : Floor(before);
}

int64_t DateRounding::Next(int64_t start) const {
  if (unit != Unit::kFixed) {
    const absl::CivilDay day = absl::ToCivilDay(absl::FromUnixMillis(start), zone);
    return FirstInstantOf(Following(unit, FirstDay(unit, day)), zone);
  }
  int64_t next = start;
  for (int64_t probe = start + fixed_millis; next == start; probe += (fixed_millis + 1) / 2)
    next = Floor(probe);
  while (Floor(next - 1) > start) next = Floor(next - 1);
  return next;
}

}  // namespace ordex
