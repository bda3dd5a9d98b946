#include "index/segment/packed_ints.h"

#include <algorithm>

namespace ordex {

void Offsets::Write(ByteWriter& out, std::span<const uint32_t> offsets) {
  const auto delta = [offsets](size_t i) { return offsets[i] - offsets[i - (i % kGroup)]; };
  uint32_t max_delta = delta(offsets.size() - 1);
  for (size_t i = kGroup - 1; i < offsets.size(); i += kGroup)
    max_delta = std::max(max_delta, delta(i));
  PackedInts::Write(out, (offsets.size() + kGroup - 1) / kGroup, offsets.back(),
                    PackedInts::Packing::kTight,
                    [offsets](size_t i) { return offsets[i * kGroup]; });
  PackedInts::Write(out, offsets.size(), max_delta, PackedInts::Packing::kTight, delta);
}

}  // namespace ordex
