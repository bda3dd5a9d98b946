#include "proxy/sql/name_scope.h"

#include <fmt/format.h>

#include "index/report/field_reader.h"

namespace ordex {
namespace {

std::string PathOf(std::span<const std::string_view> names) {
  return fmt::to_string(fmt::join(names, "."));
}

bool IsColumn(const Schema& schema, const std::string& path) {
  const FieldSpec* spec = schema.mapping().Find(path);
  return path == "_id" ||
         (spec != nullptr && !spec->is_multi_field && spec->type != FieldType::kObject);
}

absl::StatusOr<Expr> AsElement(absl::StatusOr<Expr> field) {
  if (field.ok()) field->op = Expr::Op::kElement;
  return field;
}

}  // namespace

absl::StatusOr<Expr> NameScope::FindIn(size_t table, const std::string& path) const {
  const IndexView& index = tables[table].index;
  if (!IsColumn(index.schema(), path)) {
    return index.schema().Find(path) != nullptr
               ? BadArgument(
                     "{} is not a column; name a field inside it, or the one that it is a part of",
                     Quoted(path))
               : BadArgument("{} has no column {}", index.name(), Quoted(path));
  }
  ASSIGN_OR_RETURN(const Field* field, index.FindField(path));
  return Expr{Expr::Op::kField, SqlTypeOf(*field), {}, table, path};
}

absl::StatusOr<Expr> NameScope::Find(std::span<const std::string_view> names) const {
  if (tables.empty())
    return BadArgument("there is no table for the column {}", Quoted(PathOf(names)));
  if (std::ranges::contains(element_names, names[0]))
    return AsElement(
        FindIn(0, names.size() == 1 ? unnest : unnest + '.' + PathOf(names.subspan(1))));
  if (const auto named = std::ranges::find(tables, names[0], &Table::alias);
      named != tables.end() && names.size() > 1)
    return FindIn(named - tables.begin(), PathOf(names.subspan(1)));
  const std::string path = PathOf(names);
  std::vector<size_t> owners;
  for (size_t table = 0; table < tables.size(); ++table) {
    if (IsColumn(tables[table].index.schema(), path)) owners.push_back(table);
  }
  const bool is_in_element =
      !unnest.empty() && IsColumn(tables[0].index.schema(), unnest + '.' + path);
  if (owners.size() + (is_in_element ? 1 : 0) > 1 && std::ranges::count(shared_names, path) == 0)
    return BadArgument("several tables have the column {}; put one's name before it", Quoted(path));
  return is_in_element ? AsElement(FindIn(0, unnest + '.' + path))
                       : FindIn(owners.empty() ? 0 : owners[0], path);
}

absl::StatusOr<std::vector<Expr>> NameScope::Expand(std::string_view alias) const {
  std::vector<Expr> columns;
  const bool wants_element = alias.empty() || std::ranges::contains(element_names, alias);
  for (size_t table = 0; table < tables.size(); ++table) {
    const IndexView& index = tables[table].index;
    for (const FieldSpec& field : index.schema().mapping().fields) {
      // A guessed field may have come from another merchant's order.
      if (field.is_dynamic && index.caller().merchants()) continue;
      const bool is_element =
          table == 0 && !unnest.empty() && (field.path + '.').starts_with(unnest + '.');
      if (is_element ? !wants_element : !alias.empty() && alias != tables[table].alias) continue;
      const absl::StatusOr<Expr> column = FindIn(table, field.path);
      if (column.ok()) columns.push_back(is_element ? *AsElement(column) : *column);
    }
  }
  if (columns.empty()) return BadArgument("there is no table {} with columns", Quoted(alias));
  return columns;
}

absl::Status NameScope::SetUnnest(std::span<const std::string_view> names) {
  if (!unnest.empty()) return BadArgument("a second unnest() is not supported");
  if (tables.empty()) return BadArgument("unnest() comes after the table that has the array");
  unnest = PathOf(names.subspan(names.size() > 1 && names[0] == tables[0].alias ? 1 : 0));
  if (tables[0].index.schema().mapping().Find(unnest) == nullptr)
    return BadArgument("unnest() takes an array of the first table, and {} has no {}",
                       tables[0].index.name(), Quoted(unnest));
  // Even the number of its elements may be personal.
  const Field& array = *tables[0].index.schema().Find(unnest);
  return array.is_personal
             ? AboutField(unnest, tables[0].index.caller().CheckScope(Scope::kPersonal))
             : absl::OkStatus();
}

bool NameScope::IsList(const Expr& input) const {
  if (input.op != Expr::Op::kField) return false;
  const Schema& schema = tables[static_cast<size_t>(input.number)].index.schema();
  return input.text == "tags" || input.text.starts_with("items.") ||
         schema.Find(input.text)->nested_in != nullptr;
}

}  // namespace ordex
