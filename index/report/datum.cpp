#include "index/report/datum.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/text.h"
#include "base/timestamp.h"
#include "index/segment/bytes.h"

namespace ordex {
namespace {

enum Tag : char { kIsNull, kNarrow, kWide, kBytes };

template <typename T>
void Append(Tag tag, T value, std::string& out) {
  out += static_cast<char>(tag);
  out.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

template <typename T>
T Take(std::string_view& bytes) {
  const auto value = Load<T>(bytes.data());
  bytes.remove_prefix(sizeof(T));
  return value;
}

std::optional<Datum> ParseNumeric(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative ? 1 : 0);
  const size_t e = std::min(text.find_first_of("eE"), text.size());
  const std::string_view power = text.substr(std::min(text.size(), e + 1));
  const std::optional<int8_t> exponent =
      e == text.size() ? 0 : ParseNumber<int8_t>(power.substr(power.starts_with('+') ? 1 : 0));
  std::string digits(text.substr(0, e));
  const size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  if (!exponent || digits.empty() || !std::ranges::all_of(digits, IsDigit)) return std::nullopt;
  const auto kept =
      static_cast<size_t>(std::max(0, static_cast<int>(point) + *exponent + kNumericDigits));
  if (digits.find_first_not_of('0', kept) != std::string::npos) return std::nullopt;
  digits.resize(kept, '0');
  Datum value = 0;
  for (const char digit : digits) {
    if (__builtin_mul_overflow(value, 10, &value) ||
        __builtin_add_overflow(value, digit - '0', &value))
      return std::nullopt;
  }
  return is_negative ? -value : value;
}

std::optional<Datum> ParseTime(SqlType type, std::string text) {
  constexpr size_t kDateSize = 10;
  if (text.size() > kDateSize && text[kDateSize] == ' ') text[kDateSize] = 'T';
  std::erase(text, ' ');
  if (!ParseTimestamp(text).value_or(Timestamp()).has_day) return std::nullopt;
  if (type != SqlType::kInstant)
    text.resize(type == SqlType::kDate
                    ? kDateSize
                    : std::min(text.size(), text.find_first_of("Zz+-", kDateSize)));
  return ParseTimestamp(text).value_or(Timestamp()).millis;
}

// As in 1 year 2 months 3 days.
std::optional<Datum> ParseInterval(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, Datum>, 10> kUnits = {
      {{"second", 1000},
       {"sec", 1000},
       {"minute", 60'000},
       {"min", 60'000},
       {"hour", 3'600'000},
       {"day", kDayMillis},
       {"week", 7 * kDayMillis},
       {"month", kOneMonth},
       {"mon", kOneMonth},
       {"year", 12 * kOneMonth}}};
  std::vector<std::string_view> words = Split(text, ' ');
  std::erase(words, "");
  if (words.empty() || words.size() % 2 != 0 || words.size() > 20) return std::nullopt;
  Datum sum = 0;
  for (size_t i = 0; i < words.size(); i += 2) {
    std::string_view name = words[i + 1];
    name.remove_suffix(name.ends_with('s') ? 1 : 0);
    const auto* unit =
        std::ranges::find(kUnits, name, [](const auto& known) { return known.first; });
    const std::optional<int32_t> count = ParseNumber<int32_t>(words[i]);
    if (!count || unit == kUnits.end()) return std::nullopt;
    sum += *count * unit->second;
  }
  return sum;
}

std::optional<Datum> Parse(SqlType type, const std::string& text) {
  switch (type) {
    case SqlType::kBoolean:
      return text == "true" || text == "t" || text == "false" || text == "f"
                 ? std::optional<Datum>(text[0] == 't')
                 : std::nullopt;
    case SqlType::kInteger:
    case SqlType::kBigint: return ParseNumber<int64_t>(text);
    case SqlType::kNumeric: return ParseNumeric(text);
    case SqlType::kFloat: {
      const double value = ParseNumber<double>(text).value_or(NAN);
      return std::isfinite(value) ? std::optional(FloatDatum(value)) : std::nullopt;
    }
    case SqlType::kInterval: return ParseInterval(text);
    default: return ParseTime(type, text);
  }
}

std::string PrintNumeric(Datum value) {
  const Datum size = value < 0 ? -value : value;
  std::string text = fmt::format("{}{}.{:012}", value < 0 ? "-" : "", size / kNumericOne,
                                 static_cast<int64_t>(size % kNumericOne));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

}  // namespace

std::string_view NameOf(SqlType type) {
  constexpr std::array<std::string_view, 12> kNames = {
      "unknown", "boolean",   "integer",     "bigint",   "numeric", "float8",
      "date",    "timestamp", "timestamptz", "interval", "text",    "json"};
  return kNames[static_cast<size_t>(type)];
}

void AppendDatum(SqlType type, Datum datum, std::string& out) {
  if (datum == kNull) {
    out += static_cast<char>(kIsNull);
  } else if (IsText(type)) {
    Append(kBytes, static_cast<uint32_t>(TextOf(datum).size()), out);
    out += TextOf(datum);
  } else if (datum == static_cast<int64_t>(datum)) {
    Append(kNarrow, static_cast<int64_t>(datum), out);
  } else {
    Append(kWide, datum, out);
  }
}

Datum TakeDatum(std::string_view& bytes) {
  const char tag = Take<char>(bytes);
  if (tag == kIsNull) return kNull;
  if (tag != kBytes) return tag == kNarrow ? Take<int64_t>(bytes) : Take<Datum>(bytes);
  const auto size = Take<uint32_t>(bytes);
  const std::string_view text = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return TextDatum(text);
}

absl::StatusOr<Datum> ParseDatum(SqlType type, std::string_view text) {
  if (IsText(type)) return TextDatum(text);
  if (const std::optional<Datum> datum = Parse(type, absl::AsciiStrToLower(ToAbsl(Trim(text)))))
    return *datum;
  return BadArgument(
      "{} is not a value of the type {}{}", Quoted(text), NameOf(type),
      type == SqlType::kNumeric ? ", which has 26 digits before the point and 12 after it" : "");
}

std::string PrintDatum(SqlType type, Datum datum) {
  if (IsText(type)) return std::string(TextOf(datum));
  if (type == SqlType::kBoolean) return datum != 0 ? "true" : "false";
  if (type == SqlType::kNumeric) return PrintNumeric(datum);
  if (type == SqlType::kFloat) return fmt::format("{}", FloatOf(datum));
  const auto millis = static_cast<int64_t>(datum);
  if (type == SqlType::kInterval) {
    return fmt::format("P{}T{}S", MonthsOf(datum) == 0 ? "" : fmt::format("{}M", MonthsOf(datum)),
                       PrintNumeric(Datum{millis} * (kNumericOne / 1000)));
  }
  if (!IsTime(type)) return fmt::format("{}", datum);
  std::string text = FormatTimestamp(millis);
  if (type == SqlType::kDate) return text.substr(0, text.find('T'));
  if (millis % 1000 == 0) text.erase(text.find('.'), 4);
  if (type == SqlType::kTimestamp) text.pop_back();
  return text;
}

}  // namespace ordex
