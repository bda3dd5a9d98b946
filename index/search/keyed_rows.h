#pragma once

#include <algorithm>
#include <bit>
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
  constexpr size_t kFewEntries = 64;
  if (entries.size() <= kFewEntries) return std::sort(entries.begin(), entries.end());
  const auto lowest = static_cast<uint64_t>(std::ranges::min(entries, {}, &KeyedRow<Key>::key).key);
  uint64_t used_bits = 0;
  for (const KeyedRow<Key>& entry : entries) used_bits |= static_cast<uint64_t>(entry.key) - lowest;
  if (used_bits == 0) return;
  // A radix sort, whose counts stay in the L1 cache.
  const int end = static_cast<int>(std::bit_width(used_bits));
  const int bits = end - std::countr_zero(used_bits);
  const int widest = entries.size() < 1024 ? 8 : 11;
  const int pass_count = (bits + widest - 1) / widest;
  const int width = (bits + pass_count - 1) / pass_count;
  std::vector<KeyedRow<Key>> sorted(entries.size());
  std::vector<uint32_t> starts;
  for (int shift = end - bits; shift < end; shift += width) {
    const auto digit = [=](Key key) {
      return ((static_cast<uint64_t>(key) - lowest) >> shift) & ((1U << width) - 1);
    };
    starts.assign((size_t{1} << width) + 1, 0);
    for (const KeyedRow<Key>& entry : entries) ++starts[digit(entry.key) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const KeyedRow<Key>& entry : entries) sorted[starts[digit(entry.key)]++] = entry;
    entries.swap(sorted);
  }
}

}  // namespace ordex
