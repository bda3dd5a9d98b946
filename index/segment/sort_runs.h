#pragma once

#include <algorithm>
#include <vector>

namespace ordex {

// Sorts `items`, quickly if they are a few sorted runs laid end to end, as the inputs of a merge
// are: O(n log runs).
template <typename T, typename Less>
void SortRuns(std::vector<T>& items, Less less) {
  constexpr size_t kShortestUsefulRun = 8;
  std::vector<size_t> starts = {0};
  for (size_t i = 1; i < items.size(); ++i) {
    if (!less(items[i], items[i - 1])) continue;
    starts.push_back(i);
    if (starts.size() * kShortestUsefulRun > items.size())
      return std::sort(items.begin(), items.end(), less);
  }
  if (starts.size() == 1) return;
  std::vector<T> merged(items.size());
  for (size_t stride = 1; stride < starts.size(); stride *= 2) {
    const auto start = [&](size_t run) { return run < starts.size() ? starts[run] : items.size(); };
    for (size_t run = 0; run < starts.size(); run += 2 * stride) {
      const T* const from = items.data();
      std::merge(from + start(run), from + start(run + stride), from + start(run + stride),
                 from + start(run + (2 * stride)), merged.data() + start(run), less);
    }
    items.swap(merged);
  }
}

}  // namespace ordex
