#include "base/csv_cell.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace ordex {
namespace {

// A spreadsheet rounds a number to 15 digits, and shows one of 12 with an exponent.
constexpr size_t kExactDigits = 15;
constexpr size_t kShownDigits = 11;

constexpr std::array<std::string_view, 12> kMonths = {"jan", "feb", "mar", "apr", "may", "jun",
                                                      "jul", "aug", "sep", "oct", "nov", "dec"};
// Spreadsheets in East Asian settings take the full-width signs too.
constexpr std::array<std::string_view, 8> kFormulaSigns = {"=",  "+",  "-",  "@",
                                                           "＝", "＋", "－", "＠"};

// Whether a spreadsheet would make a number, a date or a truth value of it, and so change it: 0012,
// 1E5, 3-4, 50%, (12), MAR1, TRUE.
bool WouldBeConverted(std::string_view text) {
  if (text.empty() || !IsDigit(text.back())) {
    if (EqualsIgnoringCase(text, "true") || EqualsIgnoringCase(text, "false")) return true;
  } else if (text.size() > 3 &&
             text.find_first_not_of("0123456789 -/", 3) == std::string_view::npos &&
             std::ranges::any_of(kMonths, [text](std::string_view month) {
               return EqualsIgnoringCase(text.substr(0, 3), month);
             })) {
    return true;
  }
  if (text.empty() || (!IsDigit(text[0]) && text[0] != '(' && text[0] != '$' && text[0] != '.') ||
      text.find_first_not_of("0123456789.,-/:eE %()$") != std::string_view::npos)
    return false;
  return !std::ranges::all_of(text, IsDigit) || text.size() > kShownDigits ||
         (text.size() > 1 && text[0] == '0');
}

bool IsLikeFormula(std::string_view text) {
  return text.find_first_of("\t\r\n") == 0 ||
         std::ranges::any_of(kFormulaSigns, [start = Trim(text)](std::string_view sign) {
           return start.starts_with(sign);
         });
}

}  // namespace

// An apostrophe keeps a formula from running, and a tab, which does not show, keeps digits as text.
void WriteCsvCell(std::string_view text, bool is_number, std::string& out) {
  std::string_view guard;
  if (is_number ? text.size() > kExactDigits && !text.contains('.') : WouldBeConverted(text)) {
    guard = "\t";
  } else if (!is_number && IsLikeFormula(text)) {
    guard = "'";
  }
  // Quoting a semicolon too keeps the cell whole where that is the separator.
  if (guard.empty() && std::ranges::none_of(text, [](char c) {
        return c == '"' || c == ',' || c == ';' || (c >= 0 && c < ' ');
      })) {
    out += text;
    return;
  }
  out.append("\"").append(guard);
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  out += '"';
}

}  // namespace ordex
