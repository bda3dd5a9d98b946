#include "proxy/rest/order_csv.h"

#include <algorithm>

#include "base/csv_cell.h"

namespace ordex {

OrderCsv::OrderCsv(const IndexView& index, const std::vector<std::string>& wanted) {
  const Mapping& mapping = index.schema().mapping();
  const std::vector<std::string> hidden = index.SourceFilter().excludes;
  const auto is_hidden = [&](std::string_view path) {
    return std::ranges::any_of(
        hidden, [path](const std::string& pattern) { return CoversPath(pattern, path); });
  };
  for (const std::string& pattern : wanted.empty() ? std::vector<std::string>{"*"} : wanted) {
    bool is_mapped = pattern.contains('*');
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
    WriteCsvCell(column, false, out);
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
  if (!place || !value.text.contains('|')) {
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
    WriteCsvCell(cell.text, cell.is_number, out);
    cell.text.clear();
    cell.place = 0;
    cell.has_value = false;
  }
  out += "\r\n";
}

}  // namespace ordex
