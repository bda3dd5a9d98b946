#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "index/segment/packed_ints.h"

namespace ordex {

// The last four digits in `text` as a number, whatever stands between them; nothing if it has
// fewer. Clerks look up phones, orders and parcels by their last digits.
[[nodiscard]] std::optional<uint16_t> LastFourDigits(std::string_view text);

// The distinct terms of a column, in byte order. A term's position is its ordinal. Each group of
// terms may keep the prefix that they all have only once, in its first.
class Dictionary {
 public:
  struct Options {
    bool with_last_digits = false;
    bool shares_prefixes = false;
  };
  // A term is these two, one after the other.
  struct Parts {
    std::string_view prefix;
    std::string_view rest;
  };

  static void Write(ByteWriter& out, std::span<const std::string_view> terms, Options options);

  Dictionary() = default;
  explicit Dictionary(ByteReader& in)
      : offsets_(in), bytes_(in.Blob().data()), prefix_sizes_(in), last_digits_(in) {}

  [[nodiscard]] uint32_t size() const { return offsets_.size(); }
  // If not, every term is its `rest`.
  [[nodiscard]] bool shares_prefixes() const { return prefix_sizes_.width() > 0; }

  [[nodiscard]] Parts PartsOf(size_t ordinal) const {
    const Span span = offsets_[ordinal];
    const size_t place = ordinal % Offsets::kGroup;
    if (place == 0 || !shares_prefixes()) return {{}, {bytes_ + span.begin, span.size()}};
    return {{bytes_ + offsets_.Start(ordinal - place), prefix_sizes_[ordinal / Offsets::kGroup]},
            {bytes_ + span.begin, span.size()}};
  }
  // The result may point into `buffer`.
  [[nodiscard]] std::string_view Read(size_t ordinal, std::string& buffer) const {
    const auto [prefix, rest] = PartsOf(ordinal);
    return prefix.empty() ? rest : buffer.assign(prefix).append(rest);
  }
  std::string operator[](size_t ordinal) const {
    const auto [prefix, rest] = PartsOf(ordinal);
    std::string term(prefix);
    term += rest;
    return term;
  }
  // Negative if the term comes before `other`.
  [[nodiscard]] int Compare(size_t ordinal, std::string_view other) const {
    const auto [prefix, rest] = PartsOf(ordinal);
    const int order = prefix.compare(other.substr(0, prefix.size()));
    return order != 0 ? order : rest.compare(other.substr(prefix.size()));
  }

  // The ordinal of the first term that is not less than `term`.
  [[nodiscard]] uint32_t LowerBound(std::string_view term) const;
  [[nodiscard]] std::optional<uint32_t> Find(std::string_view term) const;

  // LastFourDigits() of each term, scannable, with 0xFFFF for none. Empty if it was not written.
  [[nodiscard]] const PackedInts& last_digits() const { return last_digits_; }

 private:
  Offsets offsets_;
  const char* bytes_ = nullptr;
  PackedInts prefix_sizes_;
  PackedInts last_digits_;
};

}  // namespace ordex
