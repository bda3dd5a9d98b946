#include "migration/tables/field_rule.h"

#include <unicode/ucurr.h>

#include <algorithm>

#include "base/json_writer.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "index/schema/definition.h"
#include "migration/tables/written_date.h"
#include "migration/tables/written_number.h"

namespace ordex {
namespace {

using Type = FieldRule::Type;

bool IsAmong(std::string_view words, std::string_view text) {
  return std::ranges::any_of(
      Split(words, ' '), [text](std::string_view word) { return EqualsIgnoringCase(word, text); });
}

// As databases and data frames export a missing value. In a text they could be meant.
bool MeansNothing(std::string_view text) {
  return (!IsDigit(text[0]) && text.size() <= 4 &&
          IsAmong("\\N null nan nat n/a na none -", text)) ||
         text.starts_with("0000-00-00");
}

// As in 5.36365E+11.
bool IsRoundedBySpreadsheet(std::string_view text) {
  const size_t exponent = text.find("E+");
  return exponent != std::string_view::npos && exponent + 4 == text.size() && IsDigit(text[0]) &&
         text.find_first_not_of("0123456789.,") == exponent;
}

absl::Status WriteDate(Cell cell, const Spelling& spelling, JsonWriter& out) {
  ASSIGN_OR_RETURN(const int64_t millis, cell.is_number&& cell.is_in_message
                                             ? ReadWallClock(cell.text, spelling.zone)
                                             : ReadWrittenDate(cell.text, spelling));
  std::string text = FormatTimestamp(millis, spelling.zone);
  if (millis % 1000 == 0) text.erase(text.find('.'), 4);
  out.String(text);
  return absl::OkStatus();
}

absl::Status WriteNumber(Cell cell, Type type, const Spelling& spelling, JsonWriter& out) {
  using enum Spelling::Money;
  const char decimal = cell.is_number || cell.is_in_message ? '.' : spelling.decimal;
  ASSIGN_OR_RETURN(const WrittenNumber number, WrittenNumber::Read(cell.text, decimal));
  if (type == Type::kNumber) {
    out.Raw(number.ToJson());
    return absl::OkStatus();
  }
  const int digits =
      type == Type::kMoney && spelling.money == kMajor ? spelling.money_digits.value_or(2) : 0;
  const std::optional<std::string> scaled = number.Scaled(digits);
  if (type == Type::kMoney && spelling.money == kUnsaid &&
      (!scaled || number.fraction.size() > 1)) {
    return BadArgument(
        "{} has a fraction, but money is read in minor units, such as cents; give --money major if "
        "it is in whole units, or else --money minor",
        Quoted(cell.text));
  }
  if (!scaled && type == Type::kMoney) {
    return Error(Fault::kBadDocument, "{} has a fraction of a minor unit; see {}",
                 Quoted(cell.text), spelling.money == kMajor ? "--money-digits" : "--money major");
  }
  if (!scaled) return Error(Fault::kBadDocument, "{} is not a whole number", Quoted(cell.text));
  if (!ParseNumber<int64_t>(*scaled))
    return Error(Fault::kBadDocument, "{} is too large", Quoted(cell.text));
  out.Raw(*scaled);
  return absl::OkStatus();
}

absl::Status WriteValue(const FieldRule& rule, Cell cell, JsonWriter out) {
  if (rule.type == Type::kText) {
    if (IsRoundedBySpreadsheet(cell.text))
      return Error(Fault::kBadDocument,
                   "a spreadsheet has rounded it to {}; export the column as text",
                   Quoted(cell.text));
    out.String(cell.text);
  } else if (rule.type == Type::kList) {
    out.BeginArray();
    for (const std::string_view word : Split(cell.text, ',')) {
      if (!TrimCell(word).empty()) out.String(TrimCell(word));
    }
    out.EndArray();
  } else if (MeansNothing(cell.text)) {
    out.Raw(rule.fallback);
  } else if (rule.type == Type::kBoolean) {
    if (!IsAmong("true t yes y 1 false f no n 0", cell.text))
      return Error(Fault::kBadDocument, "{} is neither true nor false", Quoted(cell.text));
    out.Boolean(IsAmong("true t yes y 1", cell.text));
  } else {
    return rule.type == Type::kDate ? WriteDate(cell, rule.spelling, out)
                                    : WriteNumber(cell, rule.type, rule.spelling, out);
  }
  return absl::OkStatus();
}

int DigitsOf(std::string_view currency) {
  thread_local StringMap<int> known;
  if (currency.size() != 3) return 2;
  const auto [entry, is_new] = known.try_emplace(currency);
  UErrorCode error = U_ZERO_ERROR;
  if (is_new)
    entry->second = ucurr_getDefaultFractionDigits(
        std::u16string(currency.begin(), currency.end()).c_str(), &error);
  return entry->second;
}

}  // namespace

absl::Status FieldRule::Convert(Cell cell, std::string& json) const {
  cell.text = TrimCell(cell.text);
  if (const auto other = replacements.find(cell.text); other != replacements.end())
    cell = {other->second};
  if (cell.text.empty() || cell.text == "\\N") {
    json = fallback;
    return absl::OkStatus();
  }
  json.clear();
  absl::Status status = WriteValue(*this, cell, JsonWriter(json));
  if (status.ok() && must_agree && json != fallback)
    status =
        Error(Fault::kBadDocument, "it is {}, but --merchant says {}", Quoted(cell.text), fallback);
  return status.ok() ? status : AboutField(column, status);
}

const std::map<std::string, Type, std::less<>>& StandardTypes() {
  static const auto types = [] {
    std::map<std::string, Type, std::less<>> found;
    for (const FieldSpec& field : StandardOrderMapping().fields) {
      if (field.type == FieldType::kObject || field.is_multi_field) continue;
      Type& type = found[field.path] = field.path == "tags" ? Type::kList : Type::kText;
      if (field.type == FieldType::kDate) type = Type::kDate;
      if (field.type == FieldType::kInteger) type = Type::kInteger;
      if (field.type == FieldType::kLong) type = Type::kMoney;
    }
    return found;
  }();
  return types;
}

Type TypeOfField(std::string_view path) {
  const auto found = StandardTypes().find(path);
  return found != StandardTypes().end() ? found->second : Type::kText;
}

std::string_view TrimCell(std::string_view text) {
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    text = Trim(text);
    for (const std::string_view space : {"\u00A0", "\u3000"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  // As exports keep a spreadsheet from changing an id.
  if (text.starts_with("=\"") && text.find('"', 2) == text.size() - 1)
    return text.substr(2, text.size() - 3);
  return text;
}

absl::Status CheckHasCents(std::string_view currency) {
  if (DigitsOf(currency) == 2) return absl::OkStatus();
  return Error(
      Fault::kBadDocument,
      "currency: {} has {} digits after the point, not 2; say how many to keep with --money-digits",
      Quoted(currency), DigitsOf(currency));
}

}  // namespace ordex
