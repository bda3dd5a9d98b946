#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace ordex {

struct SegmentSize {
  uint32_t live_rows = 0;
  uint32_t dead_rows = 0;
  uint64_t bytes = 0;
};

// A merge holds one column in memory at a time, so these bound its memory.
inline constexpr uint64_t kMaxMergedRows = 2'000'000;
inline constexpr uint64_t kMaxMergedBytes = uint64_t{1} << 30;

// The positions of the segments to merge next, or none.
//
// Takes the smallest segments, as many as it can, provided that there are at least `width` and
// that the largest is not most of the result. Each merge thus multiplies the size of a row's
// segment, and a row is rewritten O(log n) times: a wide merge costs less, and a narrow one leaves
// fewer segments. Failing that, takes one segment of which over a quarter is dead.
[[nodiscard]] std::vector<size_t> PickMerge(std::span<const SegmentSize> segments, size_t width);

}  // namespace ordex
