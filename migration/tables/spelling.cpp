#include "migration/tables/spelling.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "base/text.h"
#include "base/timestamp.h"
#include "index/analysis/fold.h"

namespace ordex {
namespace {

// Of a pattern in the style of strftime, Java or a spreadsheet, only the order of its parts counts.
absl::StatusOr<std::string> DateOrderOf(std::string_view format) {
  if (format == "excel") return std::string(format);
  std::string order;
  for (const char c : absl::AsciiStrToLower(absl::StrReplaceAll(ToAbsl(format), {{"%M", ""},
                                                                                 {":mm", ""},
                                                                                 {":MM", ""},
                                                                                 {"%b", "m"},
                                                                                 {"%B", "m"},
                                                                                 {"%e", "d"},
                                                                                 {"%F", "ymd"}}))) {
    if ((c == 'd' || c == 'm' || c == 'y') && !order.contains(c)) order += c;
  }
  if (order == "dmy" || order == "mdy" || order == "ymd") return order;
  return BadArgument("{} is not dmy, mdy, ymd, excel or a pattern such as %d/%m/%Y",
                     Quoted(format));
}

absl::Status SetOne(std::string_view name, std::string_view value, Spelling& spelling) {
  if (name == "encoding") {
    spelling.encoding = value;
  } else if (name == "tz") {
    ASSIGN_OR_RETURN(spelling.zone, ParseTimeZone(value));
    spelling.has_zone = true;
  } else if (name == "date_format") {
    ASSIGN_OR_RETURN(spelling.date_order, DateOrderOf(value));
  } else if (name == "money") {
    if (value != "major" && value != "minor") return BadArgument("it is major or minor");
    spelling.money = value == "major" ? Spelling::Money::kMajor : Spelling::Money::kMinor;
  } else if (name == "money_digits") {
    if (value.size() != 1 || !IsDigit(value[0])) return BadArgument("it is from 0 to 9");
    spelling.money_digits = value[0] - '0';
  } else {
    if (value != "." && value != ",") return BadArgument("it is . or ,");
    spelling.decimal = value[0];
  }
  return absl::OkStatus();
}

}  // namespace

bool Spelling::IsSetting(std::string_view name) {
  return std::ranges::count(Split("encoding tz date_format money money_digits decimal", ' '),
                            name) > 0;
}

absl::Status Spelling::Set(std::string_view name, std::string_view value) {
  const absl::Status status = SetOne(name, value, *this);
  return status.ok() ? status : AboutField(name, status);
}

absl::Status Spelling::SetAll(const Settings& settings) {
  for (const auto& [name, value] : settings) {
    if (value) RETURN_IF_ERROR(Set(name, *value));
  }
  return absl::OkStatus();
}

std::string PlainName(std::string_view name) {
  std::string plain;
  AppendFolded(name, plain);
  std::erase_if(plain,
                [](char c) { return c == '_' || c == '-' || c == '.' || absl::ascii_isspace(c); });
  return plain;
}

}  // namespace ordex
