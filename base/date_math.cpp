#include "base/date_math.h"

#include <algorithm>

#include "base/text.h"

namespace ordex {
namespace {

constexpr std::string_view kUnits = "yMwdhHms";
constexpr size_t kMaxSteps = 20;

int64_t Add(int64_t millis, int64_t count, char unit, absl::TimeZone zone) {
  if (unit == 'h' || unit == 'H') return millis + (count * 3'600'000);
  if (unit == 'm') return millis + (count * 60'000);
  if (unit == 's') return millis + (count * 1000);
  const absl::TimeZone::CivilInfo now = zone.At(absl::FromUnixMillis(millis));
  absl::CivilDay day(now.cs);
  if (unit == 'y' || unit == 'M') {
    const absl::CivilMonth month = absl::CivilMonth(day) + (count * (unit == 'y' ? 12 : 1));
    day = std::min(absl::CivilDay(month) + (day.day() - 1), absl::CivilDay(month + 1) - 1);
  } else {
    day += count * (unit == 'w' ? 7 : 1);
  }
  const absl::CivilSecond then =
      absl::CivilSecond(day) + (now.cs - absl::CivilSecond(absl::CivilDay(now.cs)));
  return absl::ToUnixMillis(zone.At(then).pre + now.subsecond);
}

int64_t Round(int64_t millis, char unit, absl::TimeZone zone) {
  const absl::TimeZone::CivilInfo now = zone.At(absl::FromUnixMillis(millis));
  const int64_t second = millis - absl::ToInt64Milliseconds(now.subsecond);
  switch (unit) {
    case 'y': return FirstInstantOf(absl::CivilYear(now.cs), zone);
    case 'M': return FirstInstantOf(absl::CivilMonth(now.cs), zone);
    case 'w':
      return FirstInstantOf(absl::PrevWeekday(absl::CivilDay(now.cs) + 1, absl::Weekday::monday),
                            zone);
    case 'd': return FirstInstantOf(absl::CivilDay(now.cs), zone);
    case 'm': return second - (int64_t{1000} * now.cs.second());
    case 's': return second;
    default: return second - (int64_t{1000} * ((60 * now.cs.minute()) + now.cs.second()));
  }
}

}  // namespace

absl::StatusOr<int64_t> ApplyDateMath(int64_t millis, std::string_view steps, absl::TimeZone zone,
                                      bool round_up) {
  std::string_view rest = steps;
  for (size_t done = 0; !rest.empty(); ++done) {
    const size_t end = rest.find_first_not_of("0123456789", 1);
    const std::optional<int32_t> count =
        end == 1 ? 1 : ParseNumber<int32_t>(rest.substr(1, std::min<size_t>(end - 1, 10)));
    if (done == kMaxSteps || end > 8 || !count ||
        kUnits.find(rest[end]) == std::string_view::npos ||
        (rest[0] != '+' && rest[0] != '-' && (rest[0] != '/' || count != 1))) {
      return BadArgument("{} is not date math such as -7d/d", Quoted(steps));
    }
    if (rest[0] != '/') {
      millis = Add(millis, rest[0] == '-' ? -*count : *count, rest[end], zone);
    } else {
      millis = Round(millis, rest[end], zone);
      if (round_up) millis = Add(millis, 1, rest[end], zone) - 1;
    }
    rest.remove_prefix(end + 1);
  }
  return millis;
}

}  // namespace ordex
