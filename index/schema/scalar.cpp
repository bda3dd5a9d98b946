#include "index/schema/scalar.h"

#include <cmath>

#include "base/date_format.h"
#include "base/text.h"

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

// Eleven significant bits, rounded to even.
absl::StatusOr<int64_t> ParseHalf(std::string_view text) {
  constexpr double kLargest = 65'504;
  ASSIGN_OR_RETURN(const int64_t bits, ParseReal<float>(FieldType::kHalfFloat, text));
  const double value = FromSortableBits(bits);
  const int exponent = value == 0 ? 0 : std::max(std::ilogb(value), -14) - 10;
  const double half = std::ldexp(std::nearbyint(std::ldexp(value, -exponent)), exponent);
  if (std::abs(half) > kLargest) return OutOfRange(FieldType::kHalfFloat, text);
  return SortableBits(half);
}

}  // namespace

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
    case FieldType::kDate: return DateFormat().Parse(text);
    case FieldType::kFloat: return ParseReal<float>(type, text);
    case FieldType::kHalfFloat: return ParseHalf(text);
    case FieldType::kScaledFloat:
    case FieldType::kDouble: return ParseReal<double>(type, text);
    case FieldType::kBoolean:
      if (text == "true" || text == "false" || text.empty()) return text == "true" ? 1 : 0;
      return BadArgument("{} is neither true nor false", Quoted(text));
    default: return ParseWhole(type, text);
  }
}

}  // namespace ordex
