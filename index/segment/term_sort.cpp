#include "index/segment/term_sort.h"

#include <array>

#include "index/segment/sort_runs.h"

namespace ordex {
namespace {

// The first 16 bytes as a number, which settles nearly every comparison without a trip to the
// term. Eight would not: order ids and phones share long prefixes.
struct KeyedTerm {
  uint64_t high;
  uint64_t low;
  uint32_t size;
  uint32_t position;
};

constexpr size_t kKeyBytes = 16;

KeyedTerm MakeKey(std::string_view term, size_t position) {
  std::array<char, kKeyBytes> bytes{};
  std::copy_n(term.data(), std::min(term.size(), kKeyBytes), bytes.data());
  return {__builtin_bswap64(Load<uint64_t>(bytes.data())),
          __builtin_bswap64(Load<uint64_t>(&bytes[8])), static_cast<uint32_t>(term.size()),
          static_cast<uint32_t>(position)};
}

}  // namespace

void SortTerms(ColumnValues& column) {
  const std::vector<std::string_view>& terms = column.terms;
  std::vector<uint32_t> ordinals(terms.size());
  for (const int64_t position : column.values) ordinals[position] = 1;
  std::vector<KeyedTerm> keys;
  keys.reserve(terms.size());
  for (size_t position = 0; position < terms.size(); ++position) {
    if (ordinals[position] != 0) keys.push_back(MakeKey(terms[position], position));
  }
  const auto less = [&terms](const KeyedTerm& a, const KeyedTerm& b) {
    if (a.high != b.high) return a.high < b.high;
    if (a.low != b.low) return a.low < b.low;
    if (a.size <= kKeyBytes || b.size <= kKeyBytes) return a.size < b.size;
    return terms[a.position] < terms[b.position];
  };
  SortRuns(keys, less);

  std::vector<std::string_view> sorted;
  sorted.reserve(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || less(keys[i - 1], keys[i])) sorted.push_back(terms[keys[i].position]);
    ordinals[keys[i].position] = static_cast<uint32_t>(sorted.size() - 1);
  }
  for (int64_t& value : column.values) value = ordinals[value];
  column.terms = std::move(sorted);
}

}  // namespace ordex
