#include "migration/tables/row_maker.h"

#include <algorithm>

namespace ordex {
namespace {

// Debezium's stand-in for a long value of PostgreSQL's that an update did not change.
constexpr std::string_view kUnchanged = "__debezium_unavailable_value";

}  // namespace

RowMaker::RowMaker(const Pipeline& pipeline, size_t table) : table_(pipeline.tables[table]) {
  const auto add_key = [this](const std::vector<std::string>& names) {
    std::vector<size_t>& places = keys_.emplace_back();
    for (const std::string& name : names) places.push_back(Want(name, false));
  };
  add_key(table_.key);
  if (table_.role == Table::Role::kLookUp) {
    keys_.emplace_back();
  } else {
    add_key(table_.role == Table::Role::kMain ? table_.key : table_.link);
  }
  for (const size_t other : table_.look_ups) add_key(pipeline.tables[other].link);
  for (const FieldRule& field : table_.fields)
    fields_.push_back(field.column.empty() ? std::nullopt
                                           : std::optional(Want(field.column, field.is_optional)));
}

size_t RowMaker::Want(const std::string& column, bool is_optional) {
  auto found = std::ranges::find(columns_, column, &WantedColumn::name);
  if (found == columns_.end()) found = columns_.insert(found, {column, true});
  found->is_optional &= is_optional;
  return found - columns_.begin();
}

std::vector<Cell> RowMaker::CellsOf(const Json& object, bool is_in_message) const {
  std::vector<Cell> cells;
  for (const WantedColumn& column : columns_) {
    const Json* value = &object.At(column.name);
    if (value->raw.empty()) {
      const std::string plain = PlainName(column.name);
      for (const Json& member : object) value = PlainName(member.key) == plain ? &member : value;
    }
    cells.push_back(value->is_null() ? Cell{.is_missing = value->raw.empty()}
                                     : Cell::Of(*value, is_in_message));
  }
  return cells;
}

absl::StatusOr<std::string_view> RowMaker::Join(std::span<const size_t> places,
                                                std::span<const Cell> cells, bool is_needed) {
  value_.clear();
  for (const size_t place : places) {
    const std::string_view part = TrimCell(cells[place].text);
    if (part.empty() && is_needed)
      return AboutField(columns_[place].name, Error(Fault::kBadDocument, "every row needs it"));
    if (part.empty() || places.size() == 1) return part;
    value_.append(value_.empty() ? "" : "\x1F").append(part);
  }
  return std::string_view(value_);
}

absl::StatusOr<std::string_view> RowMaker::KeyOf(std::span<const Cell> cells) {
  return Join(keys_[0], cells, true);
}

absl::StatusOr<std::string_view> RowMaker::Make(Origin origin, std::span<const Cell> cells,
                                                std::string_view old) {
  row_.clear();
  AppendCell(row_, {reinterpret_cast<const char*>(&origin.bits), sizeof(origin.bits)});
  for (size_t i = 0; i < keys_.size(); ++i) {
    ASSIGN_OR_RETURN(const std::string_view key, Join(keys_[i], cells, kKeyCell + i < kFixedCells));
    AppendCell(row_, key);
  }
  for (size_t i = 0; i < fields_.size(); ++i) {
    const Cell cell = fields_[i] ? cells[*fields_[i]] : Cell();
    if (!old.empty() && cell.text == kUnchanged) {
      value_ = CellOf(old, table_.first_field_cell() + i);
    } else {
      RETURN_IF_ERROR(table_.fields[i].Convert(cell, value_));
    }
    AppendCell(row_, value_);
  }
  return std::string_view(row_);
}

}  // namespace ordex
