#include "tests/support/history.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace ordex {
namespace {

using enum Event::Outcome;
using testing::HasSubstr;

// Calls that follow one another in time.
std::string Check(std::vector<Event> events) {
  std::chrono::steady_clock::time_point time;
  for (Event& event : events) {
    event.start = time += std::chrono::seconds(1);
    event.end = time += std::chrono::seconds(1);
  }
  return FindViolation(events);
}

Event Write(int64_t value, int64_t version, Event::Outcome outcome = kDone) {
  return {true, outcome, {}, {}, value, version};
}
Event Read(int64_t value, int64_t version) { return {false, kDone, {}, {}, value, version}; }

TEST(HistoryTest, TheCheckerAcceptsAGoodHistoryAndNamesEachKindOfBadOne) {
  EXPECT_EQ(
      Check({Read(0, 0), Write(7, 1), Write(8, 0, kUnknown), Read(7, 1), Write(9, 3), Read(9, 3)}),
      "");
  EXPECT_THAT(Check({Write(7, 1), Write(8, 2), Read(7, 1)}), HasSubstr("after version 2"));
  EXPECT_THAT(Check({Write(7, 1), Write(8, 1)}), HasSubstr("lost"));
  EXPECT_THAT(Check({Write(7, 1), Read(7, 2)}), HasSubstr("twice"));
  EXPECT_THAT(Check({Write(7, 1), Write(8, 3)}), HasSubstr("twice"));
  EXPECT_THAT(Check({Write(7, 0, kFailed), Read(7, 1)}), HasSubstr("no write can"));
}

}  // namespace
}  // namespace ordex
