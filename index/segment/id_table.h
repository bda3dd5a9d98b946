#pragma once

#include <bit>
#include <span>
#include <vector>

#include "index/segment/packed_ints.h"

namespace ordex {

// Finds rows by the hash of their order id, usually in one cache line. Each four-byte slot holds
// a row plus one, and above it as many bits of the hash as fit. Collisions go to the next slot.
class IdTable {
 public:
  // `hashes` has one for each row.
  static void Write(ByteWriter& out, std::span<const uint64_t> hashes) {
    std::vector<uint32_t> slots((hashes.size() * 3 / 2) + 1);
    const uint32_t row_mask = RowMask(slots.size());
    for (uint32_t row = 0; row < hashes.size(); ++row) {
      size_t slot = HomeOf(hashes[row], slots.size());
      while (slots[slot] != 0) slot = Next(slot, slots.size());
      slots[slot] = (static_cast<uint32_t>(hashes[row]) & ~row_mask) | (row + 1);
    }
    out.Blob({reinterpret_cast<const char*>(slots.data()), slots.size() * sizeof(uint32_t)});
  }

  IdTable() = default;
  explicit IdTable(ByteReader& in) : slots_(in.Blob()) {}

  void Prefetch(uint64_t hash) const { __builtin_prefetch(AddressOf(HomeOf(hash, slot_count()))); }

  // Visits every row with that hash, and rarely another.
  template <typename Visit>
  void ForEachCandidate(uint64_t hash, Visit visit) const {
    const uint32_t row_mask = RowMask(slot_count());
    for (size_t slot = HomeOf(hash, slot_count());; slot = Next(slot, slot_count())) {
      const auto entry = Load<uint32_t>(AddressOf(slot));
      if (entry == 0) return;
      if (((entry ^ static_cast<uint32_t>(hash)) & ~row_mask) == 0) visit((entry & row_mask) - 1);
    }
  }

 private:
  // The top bits, because the low ones chose the shard.
  static size_t HomeOf(uint64_t hash, size_t count) { return ((hash >> 32) * count) >> 32; }
  static size_t Next(size_t slot, size_t count) { return slot + 1 == count ? 0 : slot + 1; }
  static uint32_t RowMask(size_t count) { return (1U << std::bit_width(count)) - 1; }

  [[nodiscard]] size_t slot_count() const { return slots_.size() / sizeof(uint32_t); }
  [[nodiscard]] const char* AddressOf(size_t slot) const {
    return slots_.data() + (slot * sizeof(uint32_t));
  }

  std::string_view slots_;
};

}  // namespace ordex
