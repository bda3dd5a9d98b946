#include "proxy/rest/order_csv.h"

#include <algorithm>
#include <array>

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

// An apostrophe keeps a formula from running, and a tab, which does not show, keeps digits as text.
void WriteCell(std::string_view text, bool is_number, std::string& out) {
  std::string_view guard;
  if (is_number ? text.size() > kExactDigits && text.find('.') == std::string_view::npos
                : WouldBeConverted(text)) {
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

}  // namespace

OrderCsv::OrderCsv(const IndexView& index, const std::vector<std::string>& wanted) {
  const Mapping& mapping = index.schema().mapping();
  const std::vector<std::string> hidden = index.SourceFilter().excludes;
  const auto is_hidden = [&](std::string_view path) {
    return std::ranges::any_of(
        hidden, [path](const std::string& pattern) { return CoversPath(pattern, path); });
  };
  for (const std::string& pattern : wanted.empty() ? std::vector<std::string>{"*"} : wanted) {
    bool is_mapped = pattern.find('*') != std::string::npos;
    for (const FieldSpec& field : mapping.fields) {
      // A guessed field may have come from another merchant's order.
      if (field.type == FieldType::kObject || field.is_multi_field ||
          (field.is_dynamic && index.caller().merchants()) || !CoversPath(pattern, field.path))
        continue;
      is_mapped = true;
      if (!is_hidden(field.path)) AddColumn(field.path);
    }
    if (!is_mapped && !is_hidden(pattern)) AddColumn(pattern);
  }
  cells_.resize(columns_.size());
}

void OrderCsv::AddColumn(const std::string& path) {
  if (positions_.try_emplace(path, columns_.size()).second) columns_.push_back(path);
}

void OrderCsv::WriteHeader(std::string& out) const {
  out += kByteOrderMark;
  for (const std::string& column : columns_) {
    if (&column != columns_.data()) out += ',';
    WriteCell(column, false, out);
  }
  out += "\r\n";
}

// Only scalars fill cells, so a column never shows what is below it, which may be personal.
void OrderCsv::Fill(const Json& value, std::optional<size_t> place) {
  const size_t size = path_.size();
  size_t element = 0;
  for (const Json& child : value) {
    if (value.is_object()) path_.append(size == 0 ? "" : ".").append(child.key);
    Fill(child, value.is_array() && !place ? element++ : place);
    path_.resize(size);
  }
  const auto position = value.is_scalar() ? positions_.find(path_) : positions_.end();
  if (position == positions_.end()) return;
  Cell& cell = cells_[position->second];
  if (cell.has_value && place.value_or(0) <= cell.place) cell.text += ", ";
  for (; cell.place < place.value_or(0); ++cell.place) cell.text += " | ";
  cell.is_number = cell.text.empty() && !value.is_string();
  cell.has_value = true;
  if (!place || value.text.find('|') == std::string_view::npos) {
    cell.text += value.text;
    return;
  }
  for (const char c : value.text) cell.text.append(c == '|' ? 1 : 0, '\\').push_back(c);
}

void OrderCsv::WriteRow(std::string_view source, std::string& out) {
  const absl::StatusOr<const Json*> order = json_.ParseObject(source);
  Require(order.ok(), "a stored source is a JSON object");
  Fill(**order, std::nullopt);
  for (Cell& cell : cells_) {
    if (&cell != cells_.data()) out += ',';
    WriteCell(cell.text, cell.is_number, out);
    cell.text.clear();
    cell.place = 0;
    cell.has_value = false;
  }
  out += "\r\n";
}

}  // namespace ordex
