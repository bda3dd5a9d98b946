#include "migration/kafka/row_store.h"

#include <fmt/format.h>

#include "base/files.h"
#include "base/hash.h"

// The keys are `format`; r, a table's number and a row's key; and x, a table's number, a link as a
// cell and the key of the row that has it.
namespace ordex {
namespace {

constexpr std::string_view kFormatKey = "format";
constexpr std::string_view kFormatVersion = "1 ";

std::string RowKey(size_t table, std::string_view key) {
  return fmt::format("r{:c}{}", static_cast<char>(table), key);
}

std::string LinkPrefix(size_t table, std::string_view link) {
  std::string prefix{'x', static_cast<char>(table)};
  AppendCell(prefix, link);
  return prefix;
}

// Rows are stored converted, so this covers what decides their cells.
std::string FormatOf(const Pipeline& pipeline) {
  std::string text = pipeline.index;
  for (const Table& table : pipeline.tables) {
    text += fmt::format("\n{} {} {} {}", table.parent, table.into, fmt::join(table.key, ","),
                        fmt::join(table.link, ","));
    for (const FieldRule& field : table.fields) {
      const Spelling& spelling = field.spelling;
      text += fmt::format(" {}={}:{}:{}", field.path, field.column, static_cast<int>(field.type),
                          field.fallback);
      if (field.type == FieldRule::Type::kDate) text += spelling.zone.name();
      if (field.type == FieldRule::Type::kMoney && spelling.money == Spelling::Money::kMajor)
        text += std::to_string(spelling.money_digits.value_or(2));
      for (const auto& [from, to] : field.replacements) text.append(from).append(">").append(to);
    }
  }
  return fmt::format("{}{:x}", kFormatVersion, StableHash(text));
}

absl::StatusOr<size_t> CountKeys(const KeyValueStore& store, char kind, size_t table) {
  size_t count = 0;
  RETURN_IF_ERROR(store.Scan(std::string{kind, static_cast<char>(table)},
                             std::string{kind, static_cast<char>(table + 1)},
                             [&count](std::string_view, std::string_view) {
                               ++count;
                               return absl::OkStatus();
                             }));
  return count;
}

}  // namespace

absl::StatusOr<RowStore> RowStore::Create(const std::string& folder, const Pipeline& pipeline) {
  for (const Table& table : pipeline.tables) {
    if (table.key.empty())
      return BadArgument("to follow changes, the table {} needs a `key`", table.name);
  }
  ASSIGN_OR_RETURN(auto store, KeyValueStore::Open(folder + "/rows", true));
  // The names of deleted orders stay, since those are still deleted.
  RETURN_IF_ERROR(store->EraseRange("E", "y"));
  RETURN_IF_ERROR(store->Compact());
  return RowStore(pipeline, std::move(store));
}

absl::Status RowStore::Fill(TableRow row) {
  constexpr size_t kChangesAtOnce = 50'000;
  Index(row.table, row.cells, true);
  return changes_.size() < kChangesAtOnce ? absl::OkStatus() : Commit();
}

absl::Status RowStore::CheckKeys() {
  RETURN_IF_ERROR(Commit());
  for (size_t table = 0; table < pipeline_->tables.size(); ++table) {
    if (pipeline_->tables[table].role != Table::Role::kLines) continue;
    ASSIGN_OR_RETURN(const size_t rows, CountKeys(*store_, 'r', table));
    ASSIGN_OR_RETURN(const size_t links, CountKeys(*store_, 'x', table));
    if (rows != links)
      return BadArgument(
          "rows of different orders in {} have the same `key`; it has to be the table's whole "
          "primary key",
          pipeline_->tables[table].name);
  }
  return absl::OkStatus();
}

absl::Status RowStore::Seal() {
  Set(std::string(kFormatKey), FormatOf(*pipeline_));
  return Commit();
}

absl::StatusOr<RowStore> RowStore::Open(const std::string& folder, const Pipeline& pipeline) {
  const absl::Status unfilled =
      BadArgument("{} does not have the tables' rows; fill it with `ordex load --state`", folder);
  if (ListFolder(folder + "/rows").empty()) return unfilled;
  ASSIGN_OR_RETURN(auto store, KeyValueStore::Open(folder + "/rows", false));
  ASSIGN_OR_RETURN(const std::optional<std::string> format, store->Get(kFormatKey));
  if (!format) return unfilled;
  if (!format->starts_with(kFormatVersion))
    return BadArgument("{} was written by a newer ordex", folder);
  if (*format != FormatOf(pipeline))
    return BadArgument(
        "{} was filled under another pipeline, --index, --tz or --money; give the same, or run "
        "`ordex load "
        "--state` again",
        folder);
  return RowStore(pipeline, std::move(store));
}

absl::StatusOr<std::string> RowStore::Get(const std::string& name, View view) const {
  if (const auto change = changes_.find(name); view == View::kChanged && change != changes_.end())
    return change->second.value_or("");
  ASSIGN_OR_RETURN(std::optional<std::string> value, store_->Get(name));
  return std::move(value).value_or("");
}

absl::StatusOr<std::string> RowStore::RowOf(size_t table, std::string_view key, View view) const {
  return Get(RowKey(table, key), view);
}

absl::StatusOr<std::vector<std::string>> RowStore::Linked(size_t table, std::string_view link,
                                                          View view) const {
  const std::string prefix = LinkPrefix(table, link);
  const std::string end = prefix + '\xFF';  // Keys are UTF-8.
  std::vector<std::string> keys;
  RETURN_IF_ERROR(store_->Scan(prefix, end, [&](std::string_view key, std::string_view) {
    if (view == View::kCommitted || !changes_.contains(key))
      keys.emplace_back(key.substr(prefix.size()));
    return absl::OkStatus();
  }));
  for (auto change = changes_.lower_bound(prefix);
       view == View::kChanged && change != changes_.end() && change->first < end; ++change) {
    if (change->second) keys.push_back(change->first.substr(prefix.size()));
  }
  return keys;
}

void RowStore::Index(size_t table, std::string_view row, bool is_present) {
  const std::string_view key = CellOf(row, kKeyCell);
  const auto link = [&](size_t to, size_t cell) {
    if (const std::string_view value = CellOf(row, cell); !value.empty())
      Set(LinkPrefix(to, value).append(key),
          is_present ? std::optional<std::string>("") : std::nullopt);
  };
  Set(RowKey(table, key), is_present ? std::optional<std::string>(row) : std::nullopt);
  if (pipeline_->tables[table].role == Table::Role::kLines) link(table, kOrderCell);
  size_t cell = kFixedCells;
  for (const size_t other : pipeline_->tables[table].look_ups) link(other, cell++);
}

void RowStore::Replace(size_t table, std::string_view old_row, std::string_view new_row) {
  if (!old_row.empty()) Index(table, old_row, false);
  if (!new_row.empty()) Index(table, new_row, true);
}

absl::Status RowStore::Commit() {
  if (!changes_.empty()) RETURN_IF_ERROR(store_->Apply(changes_));
  changes_.clear();
  return absl::OkStatus();
}

}  // namespace ordex
