#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "index/segment/packed_ints.h"

namespace ordex {

// Which rows of one window of a segment are still wanted: a bit for each row, in words that start
// at multiples of 64 rows. Queries run a window at a time, so that this stays in the L1 cache.
// The operations on two sets require that both cover the same window.
class RowSet {
 public:
  static constexpr uint32_t kMaxRows = 32'768;

  // Requires: `window` is not empty and has at most kMaxRows.
  [[nodiscard]] static RowSet None(Span window) { return {window, 0}; }
  [[nodiscard]] static RowSet All(Span window) {
    RowSet rows(window, ~uint64_t{0});
    rows.TrimEdges();
    return rows;
  }

  RowSet(const RowSet& other) : RowSet(other, other.window_) {}
  // The rows of `other` that are in `part`, which lies inside its window.
  RowSet(const RowSet& other, Span part) : window_(part) {  // NOLINT(*-member-init)
    const uint64_t* from = &other.words_[(base() - other.base()) / 64];
    words_[0] = from[0];  // There always is one, which the compiler cannot tell.
    std::copy_n(from, word_count(), words_.begin());
    TrimEdges();
  }
  RowSet& operator=(const RowSet&) = delete;
  ~RowSet() = default;

  [[nodiscard]] Span window() const { return window_; }
  // The row of the first word's lowest bit.
  [[nodiscard]] uint32_t base() const { return window_.begin & ~63U; }
  [[nodiscard]] std::span<uint64_t> words() { return {words_.data(), word_count()}; }
  [[nodiscard]] std::span<const uint64_t> words() const { return {words_.data(), word_count()}; }

  void Add(uint32_t row) { words_[(row - base()) / 64] |= uint64_t{1} << (row % 64); }
  [[nodiscard]] bool Has(uint32_t row) const {
    return ((words_[(row - base()) / 64] >> (row % 64)) & 1) != 0;
  }
  void Clear() { std::ranges::fill(words(), 0); }
  void Intersect(const RowSet& other) {
    for (size_t i = 0, count = word_count(); i < count; ++i) words_[i] &= other.words_[i];
  }
  void Unite(const RowSet& other) {
    for (size_t i = 0, count = word_count(); i < count; ++i) words_[i] |= other.words_[i];
  }
  // `bits` starts at this set's base.
  void Subtract(std::span<const uint64_t> bits) {
    for (size_t i = 0, count = word_count(); i < count; ++i) words_[i] &= ~bits[i];
  }

  [[nodiscard]] bool empty() const {
    return std::ranges::all_of(words(), [](uint64_t word) { return word == 0; });
  }
  [[nodiscard]] uint32_t Count() const {
    uint32_t count = 0;
    for (const uint64_t word : words()) count += std::popcount(word);
    return count;
  }

  template <typename Visit>
  void ForEach(Visit visit) const {
    uint32_t first = base();
    for (uint64_t word : words()) {
      for (; word != 0; word &= word - 1) visit(first + std::countr_zero(word));
      first += 64;
    }
  }

  template <typename Visit>
  void ForEachBackwards(Visit visit) const {
    for (uint32_t i = word_count(); i-- > 0;) {
      for (uint64_t word = words_[i]; word != 0; word ^= std::bit_floor(word)) {
        visit(base() + (i * 64) + 63 - std::countl_zero(word));
      }
    }
  }

  template <typename Predicate>
  void KeepIf(Predicate keep) {
    uint32_t first = base();
    for (uint64_t& word : words()) {
      uint64_t kept = 0;
      for (uint64_t left = word; left != 0; left &= left - 1) {
        const int bit = std::countr_zero(left);
        kept |= uint64_t{keep(first + bit)} << bit;
      }
      word = kept;
      first += 64;
    }
  }

  // The same, and quicker, for a set that has every row of its window.
  template <typename Predicate>
  void KeepOfAll(Predicate keep) {
    uint32_t row = window_.begin;
    for (uint64_t& word : words()) {
      uint64_t kept = 0;
      for (const uint32_t end = std::min(window_.end, (row | 63U) + 1); row < end; ++row)
        kept |= uint64_t{keep(row)} << (row % 64);
      word = kept;
    }
  }

 private:
  RowSet(Span window, uint64_t fill) : window_(window) {  // NOLINT(*-member-init)
    std::ranges::fill(words(), fill);
  }

  [[nodiscard]] uint32_t word_count() const { return (window_.end - base() + 63) / 64; }

  void TrimEdges() {
    words_[0] &= ~uint64_t{0} << (window_.begin % 64);
    words_[word_count() - 1] &= ~uint64_t{0} >> (63 - ((window_.end - 1) % 64));
  }

  Span window_;
  std::array<uint64_t, (kMaxRows / 64) + 1> words_;  // Only the words in use are ever set.
};

}  // namespace ordex
