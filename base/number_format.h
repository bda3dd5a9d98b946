#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/status.h"

namespace ordex {

// Prints numbers by a pattern such as #,##0.00. Cheap to copy, and thread-safe.
class NumberFormat {
 public:
  [[nodiscard]] static absl::StatusOr<NumberFormat> Compile(std::string_view pattern);

  // Exactly, if it is an integer that 64 bits hold.
  [[nodiscard]] std::string Print(long double number) const;

 private:
  std::shared_ptr<void*> format_;  // ICU's UNumberFormat.
};

}  // namespace ordex
