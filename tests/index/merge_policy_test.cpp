#include "index/store/merge_policy.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace ordex {
namespace {

TEST(MergePolicyTest, KeepsSegmentsFewAndRewritesEachRowALogarithmicNumberOfTimes) {
  for (const size_t width : {2, 4, 12}) {
    constexpr uint32_t kCommits = 20'000;
    std::vector<SegmentSize> segments;
    size_t most_segments = 0;
    uint64_t rewritten = 0;
    for (uint32_t i = 0; i < kCommits; ++i) {
      segments.push_back({1});
      most_segments = std::max(most_segments, segments.size());
      SegmentSize merged;
      for (const size_t picked : PickMerge(segments, width))
        merged.live_rows += std::exchange(segments[picked].live_rows, 0);
      rewritten += segments.emplace_back(merged).live_rows;
      std::erase_if(segments, [](const SegmentSize& size) { return size.live_rows == 0; });
    }
    EXPECT_LE(most_segments, 6 * width) << width;
    EXPECT_LE(rewritten / kCommits, width == 12 ? 5 : 18) << width;
  }
}

TEST(MergePolicyTest, RewritesAMuchUpdatedSegmentAloneAndNeverMakesOneTooLarge) {
  EXPECT_EQ(PickMerge(std::vector<SegmentSize>{{1000, 100}, {100, 50}}, 4), std::vector<size_t>{1});
  EXPECT_TRUE(PickMerge(std::vector<SegmentSize>{{1'500'000}, {1'500'000}}, 2).empty());
}

}  // namespace
}  // namespace ordex
