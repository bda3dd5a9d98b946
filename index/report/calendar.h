#pragma once

#include <absl/time/time.h>

#include <array>
#include <cstdint>
#include <string_view>

// The arithmetic of SQL's dates, on milliseconds.
namespace ordex {

// What a time can be cut to comes first, finest first.
enum class TimePart : uint8_t {
  kSecond,
  kMinute,
  kHour,
  kDay,
  kWeek,
  kMonth,
  kQuarter,
  kYear,
  kDow,
  kIsoDow,
  kDoy,
  kEpoch,
};
inline constexpr std::array<std::string_view, 12> kTimePartNames = {
    "second",  "minute", "hour", "day",    "week", "month",
    "quarter", "year",   "dow",  "isodow", "doy",  "epoch"};

// Whether the start of one `fine` always lies in the same `coarse` as all of it.
[[nodiscard]] constexpr bool FitsInto(TimePart fine, TimePart coarse) {
  return fine == coarse || (fine < coarse && fine != TimePart::kWeek);
}

[[nodiscard]] inline int64_t FloorTo(int64_t millis, int64_t step) {
  const int64_t left_over = millis % step;
  return millis - left_over - (left_over < 0 ? step : 0);
}
[[nodiscard]] int64_t Truncate(TimePart unit, int64_t millis);
// In thousandths. The week is ISO 8601's.
[[nodiscard]] int64_t Extract(TimePart part, int64_t millis);
// The 31st becomes the last day of a shorter month.
[[nodiscard]] int64_t AddMonths(int64_t millis, int64_t months);

// A zone's clock. It remembers the offsets that it has met.
class ZoneClock {
 public:
  explicit ZoneClock(absl::TimeZone zone) : zone_(zone) {}

  struct Stretch {
    int64_t begin = 0;
    int64_t end = 0;
    int64_t offset = 0;

    [[nodiscard]] bool Has(int64_t instant) const { return instant >= begin && instant < end; }
  };

  [[nodiscard]] Stretch StretchOf(int64_t instant);
  [[nodiscard]] int64_t ToLocal(int64_t instant) { return instant + StretchOf(instant).offset; }
  // As in PostgreSQL, a time that is shown twice is the later, and a skipped one goes by the
  // offset before.
  [[nodiscard]] int64_t FromLocal(int64_t local) const;

 private:
  absl::TimeZone zone_;
  std::array<Stretch, 32> stretches_;
  size_t learned_count_ = 0;
};

}  // namespace ordex
