#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace ordex {

template <typename Key>
struct KeyedRow {
  Key key;
  uint32_t row;

  auto operator<=>(const KeyedRow&) const = default;
};

// Equal entries that were next to each other stay so, and rows that ascended still do.
template <typename Key>
void SortByKey(std::vector<KeyedRow<Key>>& entries) {
  if (entries.empty()) return;
  const auto [lowest, highest] = std::ranges::minmax(entries, {}, &KeyedRow<Key>::key);
  const uint64_t span = static_cast<uint64_t>(highest.key) - static_cast<uint64_t>(lowest.key);
  if (span > 8 * entries.size()) return std::sort(entries.begin(), entries.end());
  std::vector<uint32_t> starts(span + 2);
  for (const KeyedRow<Key>& entry : entries) ++starts[entry.key - lowest.key + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<KeyedRow<Key>> sorted(entries.size());
  for (const KeyedRow<Key>& entry : entries) sorted[starts[entry.key - lowest.key]++] = entry;
  entries.swap(sorted);
}

}  // namespace ordex
