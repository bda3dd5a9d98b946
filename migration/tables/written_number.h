#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"

namespace ordex {

// A decimal number, exactly.
struct WrittenNumber {
  bool is_negative = false;
  std::string whole;     // Digits, without leading zeros.
  std::string fraction;  // Digits, as many as were written.

  // Reads 1234.5, 1,234.50, 1.234,50, 1 234,5, (12), 12- and £12. `decimal` is the decimal mark, or
  // 0 if nobody has said; 1,234 then fails with kBadArgument. What is no number is kBadDocument.
  [[nodiscard]] static absl::StatusOr<WrittenNumber> Read(std::string_view text, char decimal);

  // Times ten to the power of `digits`, as JSON. Nothing if a fraction is left over.
  [[nodiscard]] std::optional<std::string> Scaled(size_t digits) const;
  [[nodiscard]] std::string ToJson() const;
};

}  // namespace ordex
