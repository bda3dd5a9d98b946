#include "index/report/calendar.h"

#include <chrono>

#include "index/report/datum.h"

namespace ordex {
namespace {

namespace chrono = std::chrono;

chrono::sys_days DayOf(int64_t millis) {
  return chrono::sys_days(chrono::days(FloorTo(millis, kDayMillis) / kDayMillis));
}
int64_t StartOf(chrono::sys_days day) { return day.time_since_epoch().count() * kDayMillis; }

}  // namespace

int64_t Truncate(TimePart unit, int64_t millis) {
  constexpr int64_t kFirstMonday = 4 * kDayMillis;
  switch (unit) {
    case TimePart::kSecond: return FloorTo(millis, 1000);
    case TimePart::kMinute: return FloorTo(millis, 60'000);
    case TimePart::kHour: return FloorTo(millis, 3'600'000);
    case TimePart::kDay: return FloorTo(millis, kDayMillis);
    case TimePart::kWeek: return FloorTo(millis - kFirstMonday, 7 * kDayMillis) + kFirstMonday;
    default: break;
  }
  const chrono::year_month_day date(DayOf(millis));
  unsigned month = unit == TimePart::kYear ? 1 : static_cast<unsigned>(date.month());
  if (unit == TimePart::kQuarter) month -= (month - 1) % 3;
  return StartOf(date.year() / chrono::month(month) / 1);
}

int64_t Extract(TimePart part, int64_t millis) {
  const chrono::year_month_day date(DayOf(millis));
  const auto day_of_year = [](int64_t of) {
    return (of - Truncate(TimePart::kYear, of)) / kDayMillis;
  };
  const int64_t month = static_cast<unsigned>(date.month());
  switch (part) {
    case TimePart::kSecond: return millis - FloorTo(millis, 60'000);
    case TimePart::kMinute: return (millis - FloorTo(millis, 3'600'000)) / 60'000 * 1000;
    case TimePart::kHour: return (millis - FloorTo(millis, kDayMillis)) / 3'600'000 * 1000;
    case TimePart::kDay: return int64_t{1000} * static_cast<unsigned>(date.day());
    // A week belongs to the year of its Thursday.
    case TimePart::kWeek:
      return 1000 * (1 + (day_of_year(Truncate(TimePart::kWeek, millis) + (3 * kDayMillis)) / 7));
    case TimePart::kMonth: return 1000 * month;
    case TimePart::kQuarter: return 1000 * ((month + 2) / 3);
    case TimePart::kYear: return int64_t{1000} * static_cast<int>(date.year());
    case TimePart::kDow: return int64_t{1000} * chrono::weekday(DayOf(millis)).c_encoding();
    case TimePart::kIsoDow: return int64_t{1000} * chrono::weekday(DayOf(millis)).iso_encoding();
    case TimePart::kDoy: return 1000 * (1 + day_of_year(millis));
    case TimePart::kEpoch: break;
  }
  return millis;
}

int64_t AddMonths(int64_t millis, int64_t months) {
  const chrono::year_month_day date =
      chrono::year_month_day(DayOf(millis)) + chrono::months(months);
  return StartOf(date.ok() ? date : date.year() / date.month() / chrono::last) + millis -
         FloorTo(millis, kDayMillis);
}

ZoneClock::Stretch ZoneClock::StretchOf(int64_t instant) {
  for (const Stretch& known : stretches_) {
    if (known.Has(instant)) return known;
  }
  const absl::Time second = absl::FromUnixMillis(FloorTo(instant, 1000));
  Stretch& stretch = stretches_[learned_count_++ % stretches_.size()] = {
      kLowest, kHighest, int64_t{1000} * zone_.At(second).offset};
  absl::TimeZone::CivilTransition change;
  if (zone_.PrevTransition(second + absl::Seconds(1), &change))
    stretch.begin = absl::ToUnixMillis(zone_.At(change.to).trans);
  if (zone_.NextTransition(second, &change)) {
    stretch.end = absl::ToUnixMillis(zone_.At(change.to).trans);
  } else if (constexpr int64_t kYear2400 = 13'569'465'600'000; instant > kYear2400) {
    stretch = {instant, instant + 1, stretch.offset};  // Abseil lists no changes so far ahead.
  } else {
    stretch.end = kYear2400;
  }
  return stretch;
}

int64_t ZoneClock::FromLocal(int64_t local) const {
  const absl::TimeZone::CivilInfo wall = absl::UTCTimeZone().At(absl::FromUnixMillis(local));
  const absl::TimeZone::TimeInfo time = zone_.At(wall.cs);
  return absl::ToUnixMillis(
      (time.kind == absl::TimeZone::TimeInfo::SKIPPED ? time.pre : time.post) + wall.subsecond);
}

}  // namespace ordex
