#include <absl/strings/escaping.h>
#include <gtest/gtest.h>

#include "base/files.h"
#include "base/text.h"
#include "tests/fuzz/targets.h"
#include "tests/support/random.h"

namespace ordex {
namespace {

using FuzzTest = testing::TestWithParam<std::string_view>;

TEST_P(FuzzTest, TheSeedsAndSplicesOfThemBreakNothing) {
  const std::string lines = *ReadFile(fmt::format(ORDEX_TESTS "/fuzz/seeds/{}.txt", GetParam()));
  std::vector<std::string> seeds;
  for (const std::string_view line : Split(Trim(lines), '\n')) {
    ASSERT_TRUE(absl::CUnescape(std::string(line), &seeds.emplace_back())) << line;
    EXPECT_EQ(Fuzz(GetParam(), seeds.back()), "") << line;
  }
  Random random(1);
  const auto place_in = [&random](const std::string& text) {
    return random.Below(std::ssize(text) + 1);
  };
  for (int round = 0; round < 1000; ++round) {
    std::string input = random.Pick(seeds);
    const std::string& other = random.Pick(seeds);
    const std::string piece = other.substr(place_in(other)).substr(0, random.Below(12));
    const int64_t place = place_in(input);
    input.replace(place, random.Below(6), piece);
    ASSERT_EQ(Fuzz(GetParam(), input), "") << absl::CEscape(input);
  }
}

INSTANTIATE_TEST_SUITE_P(Parsers, FuzzTest, testing::ValuesIn(kFuzzTargets),
                         [](const auto& test) { return std::string(test.param); });

}  // namespace
}  // namespace ordex
