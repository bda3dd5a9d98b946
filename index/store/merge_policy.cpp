#include "index/store/merge_policy.h"

#include <algorithm>
#include <numeric>

namespace ordex {

std::vector<size_t> PickMerge(std::span<const SegmentSize> segments, size_t width) {
  std::vector<size_t> order(segments.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return segments[i].live_rows; });

  size_t best_count = 0;
  uint64_t rows = 0;
  uint64_t bytes = 0;
  for (size_t count = 1; count <= order.size(); ++count) {
    const SegmentSize& largest = segments[order[count - 1]];
    rows += largest.live_rows;
    bytes += largest.bytes;
    if (rows > kMaxMergedRows || bytes > kMaxMergedBytes) break;
    // The result must be (width + 1) / 2 times the largest input.
    if (count >= width && 2 * rows >= (width + 1) * largest.live_rows) best_count = count;
  }
  order.resize(best_count);
  if (best_count > 0) return order;

  for (size_t i = 0; i < segments.size(); ++i) {
    if (uint64_t{3} * segments[i].dead_rows > segments[i].live_rows) return {i};
  }
  return {};
}

}  // namespace ordex
