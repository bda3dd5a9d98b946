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

void Dictionary::Write(ByteWriter& out, std::span<const std::string_view> terms,
                       bool with_last_digits) {
  std::vector<uint32_t> offsets(terms.size() + 1);
  for (size_t i = 0; i < terms.size(); ++i) {
    offsets[i + 1] = offsets[i] + static_cast<uint32_t>(terms[i].size());
  }
  Offsets::Write(out, offsets);
  out.Number(offsets.back());
  out.InPlace(offsets.back(), [terms](char* bytes) {
    for (const std::string_view term : terms) bytes = std::ranges::copy(term, bytes).out;
  });
  PackedInts::Write(out, with_last_digits ? terms.size() : 0, UINT16_MAX,
                    PackedInts::Packing::kScannable,
                    [terms](size_t i) { return LastFourDigits(terms[i]).value_or(UINT16_MAX); });
}

uint32_t Dictionary::LowerBound(std::string_view term) const {
  return PartitionPoint({0, size()}, [&](uint32_t ordinal) { return (*this)[ordinal] < term; });
}

std::optional<uint32_t> Dictionary::Find(std::string_view term) const {
  const uint32_t ordinal = LowerBound(term);
  return ordinal < size() && (*this)[ordinal] == term ? std::optional(ordinal) : std::nullopt;
}

}  // namespace ordex
