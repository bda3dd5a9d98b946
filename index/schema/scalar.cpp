#include "index/schema/scalar.h"

#include <cmath>

#include "base/text.h"
#include "base/timestamp.h"

namespace ordex {
namespace {

int64_t LargestOf(FieldType type) {
  switch (type) {
    case FieldType::kByte: return std::numeric_limits<int8_t>::max();
    case FieldType::kShort: return std::numeric_limits<int16_t>::max();
    case FieldType::kInteger: return std::numeric_limits<int32_t>::max();
    default: return kHighest;
  }
}

absl::Status OutOfRange(FieldType type, std::string_view text) {
  return BadArgument("{} is out of range for the type {}", Quoted(text), NameOf(type));
}

absl::StatusOr<int64_t> ParseWhole(FieldType type, std::string_view text) {
  const int64_t largest = LargestOf(type);
  if (const auto value = ParseNumber<int64_t>(text);
      value && *value <= largest && *value >= ~largest) {
    return *value;
  }
  ASSIGN_OR_RETURN(const long double value, ParseDecimal(text));
  if (value > largest || value < ~largest) return OutOfRange(type, text);
  if (value != std::floor(value)) {
    return BadArgument("{} has a fraction, but the type {} holds whole numbers", Quoted(text),
                       NameOf(type));
  }
  return static_cast<int64_t>(value);
}

template <typename Real>
absl::StatusOr<int64_t> ParseReal(FieldType type, std::string_view text) {
  if (const auto value = ParseNumber<Real>(text); value && std::isfinite(*value)) {
    return SortableBits(*value);
  }
  ASSIGN_OR_RETURN(const long double value, ParseDecimal(text));
  if (std::abs(value) > std::numeric_limits<Real>::max()) return OutOfRange(type, text);
  return SortableBits(static_cast<Real>(value));
}

}  // namespace

absl::StatusOr<int64_t> ParseDate(std::string_view text, const DateReading& reading) {
  constexpr int64_t kYear10000 = 253'402'300'800'000;
  if (const auto stamp = ParseTimestamp(text, reading.zone, reading.round_up)) return stamp->millis;
  if (const auto millis = ParseNumber<int64_t>(text)) {
    if (*millis > -kYear10000 && *millis < kYear10000) return *millis;
    return OutOfRange(FieldType::kDate, text);
  }
  if (text.starts_with("now") || text.find("||") != std::string_view::npos) {
    return BadArgument("{} is date math, which is not supported", Quoted(text));
  }
  if (ParseTimestamp(std::string(text) + 'Z')) {
    return BadArgument("{} has no time zone; add its offset, such as +08:00, or Z for UTC",
                       Quoted(text));
  }
  return BadArgument("{} is not a date; write it like 2026-03-01T08:00:00+08:00", Quoted(text));
}

absl::StatusOr<long double> ParseDecimal(std::string_view text) {
  std::string_view digits = Trim(text);
  if (digits.starts_with('+')) digits.remove_prefix(1);
  if (const auto whole = ParseNumber<int64_t>(digits)) return *whole;
  const auto value = ParseNumber<long double>(digits);
  if (value && std::isfinite(*value)) return *value;
  return BadArgument("{} is not a number", Quoted(text));
}

absl::StatusOr<int64_t> ParseScalar(FieldType type, std::string_view text) {
  switch (type) {
    case FieldType::kDate: return ParseDate(text);
    case FieldType::kFloat: return ParseReal<float>(type, text);
    case FieldType::kDouble: return ParseReal<double>(type, text);
    case FieldType::kBoolean:
      if (text == "true" || text == "false" || text.empty()) return text == "true" ? 1 : 0;
      return BadArgument("{} is neither true nor false", Quoted(text));
    default: return ParseWhole(type, text);
  }
}

}  // namespace ordex
