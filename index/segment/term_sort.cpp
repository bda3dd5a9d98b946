#include "index/segment/term_sort.h"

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

// Its first eight bytes, with zeros for those that it lacks. Copying them first would stall the
// load.
uint64_t NumberOf(std::string_view text) {
  const size_t size = text.size();
  if (size >= 8) return __builtin_bswap64(Load<uint64_t>(text.data()));
  uint64_t bytes = 0;
  if (size >= 4) {
    bytes = Load<uint32_t>(text.data()) |
            (uint64_t{Load<uint32_t>(&text[size - 4])} << (8 * (size - 4)));
  } else {
    for (size_t i = 0; i < size; ++i) bytes |= uint64_t{static_cast<uint8_t>(text[i])} << (8 * i);
  }
  return __builtin_bswap64(bytes);
}

KeyedTerm MakeKey(std::string_view term, size_t position) {
  return {NumberOf(term), term.size() > 8 ? NumberOf(term.substr(8)) : 0,
          static_cast<uint32_t>(term.size()), static_cast<uint32_t>(position)};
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
