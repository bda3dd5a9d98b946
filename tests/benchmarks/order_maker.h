#pragma once

#include <cstdint>
#include <string>

namespace ordex::bench {

// Makes the same synthetic orders every time, each from its number alone. They are of 180 days,
// oldest first. The merchant m0 has a quarter of them, and the others fewer and fewer.
struct OrderMaker {
  int64_t count = 0;
  int64_t merchant_count = 5000;
  bool has_even_merchants = false;
  int line_count = 0;            // 0 for the usual one to five.
  int custom_field_count = 0;    // Each order then has ten of them.
  bool has_long_titles = false;  // Of 60 Chinese characters.

  [[nodiscard]] std::string Order(int64_t number) const;
  // Replaces $merchant, $id, $buyer, $phone, $tracking and $day with those of that order, $small
  // with one of the smaller merchants, and $word, $phrase, $status and $digits with any.
  [[nodiscard]] std::string Fill(std::string_view text, int64_t number) const;
};

// Well spread, for numbers that follow each other.
[[nodiscard]] uint64_t Scatter(uint64_t number, uint64_t purpose);

}  // namespace ordex::bench
