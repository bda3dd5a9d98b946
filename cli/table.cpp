#include "cli/table.h"

#include <absl/strings/ascii.h>
#include <unicode/uchar.h>

#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"

namespace ordex {
namespace {

size_t WidthOf(int32_t c) {
  if (u_charType(c) == U_NON_SPACING_MARK || u_charType(c) == U_FORMAT_CHAR) return 0;
  const int kind = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
  return kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
}

size_t WidthOf(std::string_view text) {
  size_t width = 0;
  for (size_t at = 0; at < text.size();) width += WidthOf(NextCodePoint(text, at));
  return width;
}

std::string Shorten(std::string text, size_t max_width) {
  if (WidthOf(text) <= max_width) return text;
  size_t end = 0;
  for (size_t width = 0; width + 2 < max_width;) width += WidthOf(NextCodePoint(text, end));
  return text.substr(0, end) + "…";
}

}  // namespace

std::string FormatTable(std::vector<std::vector<std::string>> rows) {
  std::vector<size_t> widths;
  for (std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      row[i] = Printable(row[i]);
      widths[i] = std::max(widths[i], WidthOf(row[i]));
    }
  }
  std::string table;
  for (const std::vector<std::string>& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      table.append(row[i]).append(widths[i] + 2 - WidthOf(row[i]), ' ');
    table.erase(table.find_last_not_of(' ') + 1).append("\n");
  }
  return table;
}

std::string CellAt(const Json& json, std::string_view path) {
  if (json.is_array()) {
    std::string joined;
    for (const Json& element : json) {
      const std::string cell = CellAt(element, path);
      joined.append(joined.empty() || cell.empty() ? "" : ", ").append(cell);
    }
    return joined;
  }
  if (path.empty()) return std::string(json.is_object() ? json.raw : json.text);
  const size_t dot = path.find('.');
  if (const Json* whole = json.Find(path)) return CellAt(*whole, {});
  return dot == std::string_view::npos ? ""
                                       : CellAt(json[path.substr(0, dot)], path.substr(dot + 1));
}

std::string FormatTable(const Json& array, const std::vector<std::string>& paths,
                        size_t max_cell_width) {
  std::vector<std::vector<std::string>> rows(1);
  for (const std::string& path : paths) rows[0].push_back(absl::AsciiStrToUpper(path));
  for (const Json& element : array) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const std::string& path : paths)
      row.push_back(Shorten(CellAt(element, path), max_cell_width));
  }
  return FormatTable(std::move(rows));
}

void PrintMembers(const Json& object) {
  std::vector<std::vector<std::string>> rows;
  for (const Json& member : object) {
    if (!member.is_null()) rows.push_back({std::string(member.key), CellAt(object, member.key)});
  }
  fmt::print("{}", FormatTable(rows));
}

}  // namespace ordex
