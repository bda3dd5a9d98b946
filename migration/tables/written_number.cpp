#include "migration/tables/written_number.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"

namespace ordex {
namespace {

constexpr std::string_view kDigits = "0123456789";

// What may stand around the digits: a sign, brackets, and a currency's symbol or code.
bool ReadAffix(std::string_view affix, int& minus_count) {
  size_t capitals = 0;
  for (size_t at = 0; at < affix.size();) {
    const int32_t c = NextCodePoint(affix, at);
    if (c == '-' || c == U'−' || c == '(') {
      ++minus_count;
    } else if (c >= 'A' && c <= 'Z') {
      ++capitals;
    } else if (c != '+' && c != ')' && c != U'元' && u_charType(c) != U_CURRENCY_SYMBOL &&
               u_charType(c) != U_SPACE_SEPARATOR) {
      return false;
    }
  }
  // R$ and EUR, but not the K of 12K.
  return capitals == 0 || capitals == 3 || affix.contains('$');
}

// Takes the marks out of 1,234,567, or of India's 12,34,567.
bool ReadWhole(std::string_view text, std::string& digits) {
  int32_t mark = 0;
  size_t group = 0;
  for (size_t at = 0; at < text.size();) {
    const int32_t c = NextCodePoint(text, at);
    if (c >= '0' && c <= '9') {
      digits += static_cast<char>(c);
      ++group;
      continue;
    }
    const bool is_mark =
        c == ',' || c == '.' || c == '\'' || c == U'’' || u_charType(c) == U_SPACE_SEPARATOR;
    if (!is_mark || group == 0 || group > 3 || digits[0] == '0' ||
        (mark != 0 && (mark != c || group < 2)))
      return false;
    mark = c;
    group = 0;
  }
  digits.erase(0, digits.find_first_not_of('0'));
  return mark == 0 || group == 3;
}

}  // namespace

absl::StatusOr<WrittenNumber> WrittenNumber::Read(std::string_view text, char decimal) {
  const auto no_number = [&] {
    return Error(Fault::kBadDocument, "{} is not a number{}", Quoted(text),
                 decimal == 0 ? "" : fmt::format(" with the decimal mark {}", decimal));
  };
  const size_t first = text.find_first_of("0123456789.,");
  const size_t last = text.find_last_of(kDigits);
  int minus_count = 0;
  if (last == std::string_view::npos || !ReadAffix(text.substr(0, first), minus_count) ||
      !ReadAffix(text.substr(last + 1), minus_count) || minus_count > 1)
    return no_number();
  const std::string_view body = text.substr(first, last + 1 - first);
  size_t point = decimal != 0 ? body.find(decimal) : body.find_last_of(".,");
  if (decimal == 0 && point != std::string_view::npos) {
    if (body.find(body[point]) != point) {
      point = std::string_view::npos;
    } else if (body.size() == point + 4 && point >= 1 && point <= 3 && body[0] != '0') {
      return BadArgument(
          "the {} in {} could mark thousands or a fraction; name the decimal mark with --decimal . "
          "or --decimal ,",
          body[point], Quoted(text));
    }
  }
  WrittenNumber number{.is_negative = minus_count > 0};
  if (point != std::string_view::npos) number.fraction = body.substr(point + 1);
  if (!ReadWhole(body.substr(0, point), number.whole) ||
      !std::ranges::all_of(number.fraction, IsDigit))
    return no_number();
  return number;
}

std::optional<std::string> WrittenNumber::Scaled(size_t digits) const {
  if (fraction.find_first_not_of('0', digits) != std::string::npos) return std::nullopt;
  std::string text = whole + fraction;
  text.resize(whole.size() + digits, '0');
  text.erase(0, text.find_first_not_of('0'));
  if (text.empty()) return "0";
  return is_negative ? '-' + text : text;
}

std::string WrittenNumber::ToJson() const {
  if (std::optional<std::string> integer = Scaled(0)) return *std::move(integer);
  return fmt::format("{}{}.{}", is_negative ? "-" : "", whole.empty() ? "0" : whole,
                     fraction.substr(0, fraction.find_last_not_of('0') + 1));
}

}  // namespace ordex
