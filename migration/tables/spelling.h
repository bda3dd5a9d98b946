#pragma once

#include <absl/time/time.h>

#include <map>
#include <optional>
#include <string>

#include "base/status.h"

namespace ordex {

// How a source writes its text, numbers and dates, as far as the user has said.
struct Spelling {
  enum class Money : uint8_t { kUnsaid, kMinor, kMajor };

  std::string encoding;
  absl::TimeZone zone = absl::UTCTimeZone();
  bool has_zone = false;
  std::string date_order;  // dmy, mdy, ymd, excel, or empty.
  Money money = Money::kUnsaid;
  std::optional<int> money_digits;
  char decimal = 0;  // The decimal mark.

  [[nodiscard]] bool assumes_cents() const { return money == Money::kMajor && !money_digits; }

  // By the names that a pipeline's file has for them: the flags, with _ for -.
  using Settings = std::map<std::string, std::optional<std::string>>;
  [[nodiscard]] static bool IsSetting(std::string_view name);
  [[nodiscard]] absl::Status Set(std::string_view name, std::string_view value);
  [[nodiscard]] absl::Status SetAll(const Settings& settings);
};

// A column's name without its differences of case, width, spaces and punctuation.
[[nodiscard]] std::string PlainName(std::string_view name);

}  // namespace ordex
