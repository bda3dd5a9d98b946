#include "base/timestamp.h"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <absl/time/clock.h>
#include <fmt/compile.h>

#include <algorithm>
#include <chrono>

#include "base/text.h"

namespace ordex {
namespace {

// Reads fixed-width pieces of a timestamp. absl::ParseTime knows one layout per call and takes
// over half a microsecond, and an order has four dates.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] bool at_end() const { return at_ == text_.size(); }
  [[nodiscard]] bool at_digit() const { return !at_end() && IsDigit(text_[at_]); }

  bool Take(char c) {
    const bool found = !at_end() && text_[at_] == c;
    at_ += found ? 1 : 0;
    return found;
  }

  int Number(int digits, int max) {
    int value = 0;
    for (int i = 0; i < digits; ++i) {
      failed_ |= !at_digit();
      if (failed_) return 0;
      value = (value * 10) + (text_[at_++] - '0');
    }
    failed_ |= value > max;
    return value;
  }

  int Milliseconds() {
    int millis = Number(1, 9) * 100;
    for (int weight = 10; !failed_ && at_digit(); weight /= 10) millis += Number(1, 9) * weight;
    return millis;
  }

  std::optional<int> OffsetSeconds() {
    if (Take('Z') || Take('z')) return 0;
    const bool behind = Take('-');
    if (!behind && !Take('+')) return std::nullopt;
    int seconds = Number(2, 18) * 3600;
    if (Take(':') || at_digit()) seconds += Number(2, 59) * 60;
    return behind ? -seconds : seconds;
  }

 private:
  std::string_view text_;
  size_t at_ = 0;
  bool failed_ = false;
};

}  // namespace

std::optional<Timestamp> ParseTimestamp(std::string_view text, absl::TimeZone zone, bool round_up) {
  Scanner in(text);
  Timestamp result;
  const int year = in.Number(4, 9999);
  const int month = in.Take('-') ? in.Number(2, 12) : 1;
  result.has_day = in.Take('-');
  const int day = result.has_day ? in.Number(2, 31) : 1;
  int hour = round_up ? 23 : 0;
  int minute = round_up ? 59 : 0;
  int second = minute;
  int millis = round_up ? 999 : 0;
  std::optional<int> offset;
  const bool spaced = in.Take(' ');
  if (result.has_day && (spaced || in.Take('T') || in.Take('t'))) {
    result.has_time = true;
    hour = in.Number(2, 23);
    if (in.Take(':')) {
      minute = in.Number(2, 59);
      if (in.Take(':')) {
        second = in.Number(2, 59);
        if (in.Take('.') || in.Take(',')) millis = in.Milliseconds();
      }
    }
    offset = in.OffsetSeconds();
  }
  const auto date = std::chrono::year(year) / month / day;
  if (in.failed() || !in.at_end() || !date.ok() || (spaced && !offset)) return std::nullopt;

  if (offset) {
    const int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
    const int seconds = (hour * 3600) + (minute * 60) + second - *offset;
    result.millis = (((days * 86'400) + seconds) * 1000) + millis;
  } else {
    const absl::CivilSecond local(year, month, day, hour, minute, second);
    result.millis = absl::ToUnixMillis(zone.At(local).pre) + millis;
  }
  return result;
}

std::string FormatTimestamp(int64_t millis, absl::TimeZone zone) {
  const absl::TimeZone::CivilInfo local = zone.At(absl::FromUnixMillis(millis));
  std::string text =
      fmt::format(FMT_COMPILE("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}"), local.cs.year(),
                  local.cs.month(), local.cs.day(), local.cs.hour(), local.cs.minute(),
                  local.cs.second(), absl::ToInt64Milliseconds(local.subsecond));
  if (local.offset == 0) return text += 'Z';
  const int minutes = std::abs(local.offset) / 60;
  return text += fmt::format(FMT_COMPILE("{}{:02}:{:02}"), local.offset < 0 ? '-' : '+',
                             minutes / 60, minutes % 60);
}

absl::StatusOr<absl::TimeZone> ParseTimeZone(std::string_view name) {
  Scanner in(name);
  if (const std::optional<int> offset = in.OffsetSeconds(); offset && in.at_end() && !in.failed()) {
    return absl::FixedTimeZone(*offset);
  }
  // Abseil opens the name as a path, so only what looks like an IANA name may reach it.
  constexpr size_t kMaxNameBytes = 64;
  const bool plausible =
      !name.empty() && name.size() <= kMaxNameBytes && absl::ascii_isupper(name[0]) &&
      std::ranges::all_of(name, [](char c) {
        return absl::ascii_isalnum(c) || c == '/' || c == '_' || c == '-' || c == '+';
      });
  absl::TimeZone zone;
  if (plausible && absl::LoadTimeZone(std::string(name), &zone)) return zone;
  return BadArgument(
      "{} is not a time zone; use a name like Asia/Shanghai or an offset like +08:00",
      Quoted(name));
}

int64_t FirstInstantOf(absl::CivilSecond local, absl::TimeZone zone) {
  return absl::ToUnixMillis(absl::FromCivil(local, zone));
}

int64_t NowMillis() { return absl::ToUnixMillis(absl::Now()); }

namespace {

constexpr std::array<std::pair<std::string_view, int64_t>, 6> kUnits = {{{"w", 604'800'000},
                                                                         {"d", 86'400'000},
                                                                         {"h", 3'600'000},
                                                                         {"m", 60'000},
                                                                         {"s", 1000},
                                                                         {"ms", 1}}};

}  // namespace

std::optional<int64_t> ParseDuration(std::string_view text,
                                     std::initializer_list<std::string_view> units) {
  for (const auto& [unit, millis] : kUnits) {
    if (!text.ends_with(unit) || !std::ranges::contains(units, unit)) continue;
    if (const auto count = ParseNumber<uint32_t>(text.substr(0, text.size() - unit.size())))
      return *count * millis;
  }
  return std::nullopt;
}

std::string FormatDuration(int64_t millis) {
  const auto* unit = std::find_if(kUnits.begin() + 1, kUnits.end(), [millis](const auto& known) {
    return millis % known.second == 0;
  });
  return millis == 0 ? "0s" : fmt::format("{}{}", millis / unit->second, unit->first);
}

}  // namespace ordex
