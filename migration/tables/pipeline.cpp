#include "migration/tables/pipeline.h"

#include <algorithm>

#include "base/json_writer.h"
#include "base/text.h"

namespace ordex {

std::vector<Pipeline::Step> Pipeline::StepsOf(size_t table) const {
  std::vector<Step> steps{{table, 0, 0}};
  size_t cell_count = tables[table].cell_count();
  for (size_t i = 0; i < steps.size(); ++i) {
    size_t key_cell = steps[i].first_cell + kFixedCells;
    for (const size_t next : tables[steps[i].table].look_ups) {
      steps.push_back({next, key_cell++, cell_count});
      cell_count += tables[next].cell_count();
    }
  }
  steps.erase(steps.begin());
  return steps;
}

absl::StatusOr<Pipeline> Pipeline::OfExport(const std::vector<std::string>& maps,
                                            const std::string& merchant, const Spelling& spelling) {
  Table table{
      .name = "the file", .role = Table::Role::kLines, .spelling = spelling, .into = "items"};
  std::vector<FieldRule>& fields = table.fields;
  for (const std::string_view map : maps) {
    const std::string path(Trim(map.substr(0, map.find('='))));
    const std::string column(Trim(map.substr(std::min(map.find('='), map.size() - 1) + 1)));
    if (path.empty() || column.empty() || !map.contains('='))
      return BadArgument("--map takes FIELD=COLUMN, not {}", Quoted(map));
    if (std::ranges::contains(fields, path, &FieldRule::path))
      return BadArgument("--map names the field {} twice", Quoted(path));
    fields.push_back({path, column, TypeOfField(path), spelling});
  }
  for (const auto& standard : StandardTypes()) {
    const std::string& path = standard.first;
    if (std::ranges::contains(fields, path, &FieldRule::path)) continue;
    const bool is_taken = std::ranges::any_of(fields, [&path](const FieldRule& field) {
      return PlainName(field.column) == PlainName(path);
    });
    const bool is_needed =
        path == "order_id" || path == "created_at" || (path == "merchant_id" && merchant.empty());
    fields.push_back({.path = path,
                      .column = is_taken && !is_needed ? "" : path,
                      .type = standard.second,
                      .spelling = spelling,
                      .is_optional = !is_needed});
  }
  if (!merchant.empty()) {
    FieldRule& owner = *std::ranges::find(fields, "merchant_id", &FieldRule::path);
    JsonWriter(owner.fallback).String(merchant);
    owner.must_agree = true;
  }
  table.link = {std::ranges::find(fields, "order_id", &FieldRule::path)->column};
  return Pipeline{.tables = {std::move(table)},
                  .totals = {{"amount", 0, "items.price", "items.quantity"}}};
}

}  // namespace ordex
