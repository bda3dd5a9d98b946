#include "base/number_format.h"

#include <unicode/unistr.h>
#include <unicode/unum.h>

#include <array>
#include <cmath>

#include "base/text.h"

namespace ordex {

absl::StatusOr<NumberFormat> NumberFormat::Compile(std::string_view pattern) {
  constexpr size_t kMaxBytes = 100;
  UErrorCode error = pattern.size() > kMaxBytes ? U_ILLEGAL_ARGUMENT_ERROR : U_ZERO_ERROR;
  const icu::UnicodeString text = icu::UnicodeString::fromUTF8(pattern);
  NumberFormat compiled;
  compiled.format_ = {
      unum_open(UNUM_PATTERN_DECIMAL, text.getBuffer(), text.length(), "en_US", nullptr, &error),
      unum_close};
  if (U_SUCCESS(error) != 0) return compiled;
  return BadArgument("{} is not a format of numbers, such as #,##0.00, of at most {} bytes",
                     Quoted(pattern), kMaxBytes);
}

std::string NumberFormat::Print(long double number) const {
  std::array<UChar, 1024> buffer{};  // The largest double has 309 digits.
  UErrorCode error = U_ZERO_ERROR;
  const int32_t size = std::trunc(number) == number && std::abs(number) < 0x1p63L
                           ? unum_formatInt64(format_.get(), static_cast<int64_t>(number),
                                              buffer.data(), buffer.size(), nullptr, &error)
                           : unum_formatDouble(format_.get(), static_cast<double>(number),
                                               buffer.data(), buffer.size(), nullptr, &error);
  std::string text;
  return icu::UnicodeString(buffer.data(), U_SUCCESS(error) != 0 ? size : 0).toUTF8String(text);
}

}  // namespace ordex
