#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "index/segment/bytes.h"

namespace ordex {

// A half-open range of rows, entries or bytes.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;

  [[nodiscard]] uint32_t size() const { return end - begin; }
  [[nodiscard]] bool empty() const { return begin >= end; }
};

// The first position in `span` at which `before` is false. Requires: it never turns true again.
template <typename Predicate>
[[nodiscard]] uint32_t PartitionPoint(Span span, Predicate before) {
  while (!span.empty()) {
    const uint32_t middle = span.begin + (span.size() / 2);
    if (before(middle)) {
      span.begin = middle + 1;
    } else {
      span.end = middle;
    }
  }
  return span.begin;
}

// A view of unsigned integers that all take the same whole number of bytes, from 0 to 8.
class PackedInts {
 public:
  enum class Packing : uint8_t {
    kTight,
    kScannable,  // Up to 4 bytes, or 8, which vector instructions compare in place.
    kInLanes,    // The same, but never 3.
  };

  // Writes `get(0)` to `get(count - 1)`, none of which may exceed `max`.
  template <typename Get>
  static void Write(ByteWriter& out, size_t count, uint64_t max, Packing packing, Get get) {
    size_t width = (std::bit_width(max) + 7) / 8;
    if (packing != Packing::kTight && width > (packing == Packing::kScannable ? 3 : 2))
      width = std::bit_ceil(width);
    out.Number((count << 8) | width);
    if (width == 0) return;
    out.InPlace(count * width, [&](char* bytes) {
      for (size_t i = 0; i < count; ++i) {
        const uint64_t value = get(i);
        std::memcpy(bytes + (i * width), &value, sizeof(value));
      }
    });
  }

  PackedInts() = default;
  explicit PackedInts(ByteReader& in) {
    const uint64_t header = in.Number();
    size_ = static_cast<uint32_t>(header >> 8);
    width_ = header & 0xFF;
    mask_ = width_ == 0 ? 0 : ~uint64_t{0} >> (64 - (8 * width_));
    data_ = in.Take(size_t{size_} * width_).data();
  }

  uint64_t operator[](size_t i) const { return Load<uint64_t>(address(i)) & mask_; }

  [[nodiscard]] const char* address(size_t i) const { return data_ + (i * width_); }
  [[nodiscard]] uint32_t size() const { return size_; }
  [[nodiscard]] uint32_t width() const { return width_; }

 private:
  const char* data_ = nullptr;
  uint64_t mask_ = 0;
  uint32_t size_ = 0;
  uint32_t width_ = 0;
};

// The boundaries of consecutive pieces, such as terms in a blob, at little over a byte each.
class Offsets {
 public:
  // Requires: `offsets` never decreases, and has one more entry than there are pieces.
  static void Write(ByteWriter& out, std::span<const uint32_t> offsets);

  Offsets() = default;
  explicit Offsets(ByteReader& in) : bases_(in), deltas_(in) {}

  [[nodiscard]] uint32_t Start(size_t piece) const {
    return static_cast<uint32_t>(bases_[piece / kGroup] + deltas_[piece]);
  }
  Span operator[](size_t piece) const { return {Start(piece), Start(piece + 1)}; }
  [[nodiscard]] uint32_t size() const { return deltas_.size() == 0 ? 0 : deltas_.size() - 1; }

  static constexpr size_t kGroup = 16;  // The starts of so many pieces share a base.

 private:
  PackedInts bases_;
  PackedInts deltas_;
};

}  // namespace ordex
