#include "index/segment/dictionary.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace ordex {

std::optional<uint16_t> LastFourDigits(std::string_view text) {
  int number = 0;
  int weight = 1;
  for (size_t at = text.size(); at-- > 0;) {
    if (!IsDigit(text[at])) continue;
    number += (text[at] - '0') * weight;
    if (weight == 1000) return static_cast<uint16_t>(number);
    weight *= 10;
  }
  return std::nullopt;
}

void Dictionary::Write(ByteWriter& out, std::span<const std::string_view> terms, Options options) {
  constexpr size_t kGroup = Offsets::kGroup;
  std::vector<uint8_t> prefix_sizes((terms.size() + kGroup - 1) / kGroup);
  for (size_t group = 0; options.shares_prefixes && group < prefix_sizes.size(); ++group) {
    const std::string_view first = terms[group * kGroup].substr(0, UINT8_MAX);
    prefix_sizes[group] =
        std::ranges::mismatch(first, terms[std::min(terms.size(), (group + 1) * kGroup) - 1]).in1 -
        first.begin();
  }
  const auto stored = [&](size_t i) {
    return terms[i].substr(i % kGroup == 0 ? 0 : prefix_sizes[i / kGroup]);
  };
  std::vector<uint32_t> offsets(terms.size() + 1);
  for (size_t i = 0; i < terms.size(); ++i)
    offsets[i + 1] = offsets[i] + static_cast<uint32_t>(stored(i).size());
  Offsets::Write(out, offsets);
  out.Number(offsets.back());
  // In a merge the terms lie all over their segments.
  constexpr size_t kAhead = 16;
  std::vector<uint16_t> last_digits(options.with_last_digits ? terms.size() : 0);
  out.InPlace(offsets.back(), [&](char* bytes) {
    for (size_t i = 0; i < terms.size(); ++i) {
      if (i + kAhead < terms.size()) __builtin_prefetch(terms[i + kAhead].data());
      bytes = std::ranges::copy(stored(i), bytes).out;
      if (options.with_last_digits) last_digits[i] = LastFourDigits(terms[i]).value_or(UINT16_MAX);
    }
  });
  PackedInts::Write(out, prefix_sizes.size(), options.shares_prefixes ? UINT8_MAX : 0,
                    PackedInts::Packing::kTight, [&](size_t i) { return prefix_sizes[i]; });
  PackedInts::Write(out, last_digits.size(), UINT16_MAX, PackedInts::Packing::kScannable,
                    [&](size_t i) { return last_digits[i]; });
}

uint32_t Dictionary::LowerBound(std::string_view term) const {
  if (!shares_prefixes())
    return PartitionPoint({0, size()},
                          [&](uint32_t ordinal) { return PartsOf(ordinal).rest < term; });
  constexpr uint32_t kGroup = Offsets::kGroup;
  const uint32_t groups_before = PartitionPoint({0, prefix_sizes_.size()}, [&](uint32_t group) {
    return PartsOf(size_t{group} * kGroup).rest < term;
  });
  if (groups_before == 0) return 0;
  return PartitionPoint(
      {((groups_before - 1) * kGroup) + 1, std::min(size(), groups_before * kGroup)},
      [&](uint32_t ordinal) { return Compare(ordinal, term) < 0; });
}

std::optional<uint32_t> Dictionary::Find(std::string_view term) const {
  const uint32_t ordinal = LowerBound(term);
  return ordinal < size() && Compare(ordinal, term) == 0 ? std::optional(ordinal) : std::nullopt;
}

}  // namespace ordex
