#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "index/segment/packed_ints.h"

namespace ordex {

// The last four digits in `text` as a number, whatever stands between them; nothing if it has
// fewer. Clerks look up phones, orders and parcels by their last digits.
[[nodiscard]] std::optional<uint16_t> LastFourDigits(std::string_view text);

// The distinct terms of a column, in byte order. A term's position is its ordinal.
class Dictionary {
 public:
  static void Write(ByteWriter& out, std::span<const std::string_view> terms,
                    bool with_last_digits);

  Dictionary() = default;
  explicit Dictionary(ByteReader& in) : offsets_(in), bytes_(in.Blob().data()), last_digits_(in) {}

  [[nodiscard]] uint32_t size() const { return offsets_.size(); }
  std::string_view operator[](size_t ordinal) const {
    const Span span = offsets_[ordinal];
    return {bytes_ + span.begin, span.size()};
  }

  // The ordinal of the first term that is not less than `term`.
  [[nodiscard]] uint32_t LowerBound(std::string_view term) const;
  [[nodiscard]] std::optional<uint32_t> Find(std::string_view term) const;

  // LastFourDigits() of each term, scannable, with 0xFFFF for none. Empty if it was not written.
  [[nodiscard]] const PackedInts& last_digits() const { return last_digits_; }

 private:
  Offsets offsets_;
  const char* bytes_ = nullptr;
  PackedInts last_digits_;
};

}  // namespace ordex
