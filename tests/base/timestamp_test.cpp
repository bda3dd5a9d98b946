#include "base/timestamp.h"

#include <gtest/gtest.h>

#include "index/query/date_rounding.h"
#include "tests/support/random.h"

namespace ordex {
namespace {

std::string Normal(std::string_view text, bool round_up = false) {
  const std::optional<Timestamp> time = ParseTimestamp(text, absl::UTCTimeZone(), round_up);
  return time ? FormatTimestamp(time->millis) : "refused";
}

TEST(TimestampTest, AgreesWithAbseilOnRandomInstantsAndOffsets) {
  Random random(1);
  for (int i = 0; i < 20'000; ++i) {
    const int64_t millis = random.Below(8'000'000'000'000) - 3'000'000'000'000;
    const absl::TimeZone zone = absl::FixedTimeZone(static_cast<int>(random.Below(100) - 50) * 900);
    const std::string text =
        absl::FormatTime(absl::RFC3339_full, absl::FromUnixMillis(millis), zone);
    ASSERT_EQ(ParseTimestamp(text).value_or(Timestamp()).millis, millis) << text;
    ASSERT_EQ(ParseTimestamp(FormatTimestamp(millis, zone)).value_or(Timestamp()).millis, millis);
  }
}

TEST(TimestampTest, FillsInWhatIsLeftOutAndRefusesWhatIsAmbiguous) {
  EXPECT_EQ(Normal("2026-03"), "2026-03-01T00:00:00.000Z");
  EXPECT_EQ(Normal("2026-03-05", true), "2026-03-05T23:59:59.999Z");
  EXPECT_EQ(Normal("2026-03-05 10:00:00.123456+0530"), "2026-03-05T04:30:00.123Z");
  for (const char* bad : {"2026-02-29", "2026-13-01", "2026-03-05T24:00", "01/02/2026",
                          "2026-03-05 10:00:00", "2026-3-5", ""}) {
    EXPECT_EQ(Normal(bad), "refused") << bad;
  }
}

TEST(DateRoundingTest, NextVisitsExactlyTheBucketsThatFloorGivesAcrossClockChanges) {
  for (const char* name : {"America/Sao_Paulo", "Australia/Lord_Howe", "Europe/Berlin"}) {
    for (const int64_t minutes : {45, 60, 720, 1440, 0}) {
      const DateRounding rounding{
          minutes == 0 ? DateRounding::Unit::kDay : DateRounding::Unit::kFixed, minutes * 60'000,
          *ParseTimeZone(name)};
      constexpr int64_t kStart = 1'514'764'800'000;  // 2018.
      int64_t bucket = rounding.Floor(kStart);
      for (int64_t time = kStart; time < kStart + (365 * 86'400'000L); time += 900'000) {
        const int64_t floor = rounding.Floor(time);
        if (floor != bucket) bucket = rounding.Next(bucket);
        ASSERT_EQ(floor, bucket) << name << " " << minutes << " " << FormatTimestamp(time);
      }
    }
  }
}

}  // namespace
}  // namespace ordex
