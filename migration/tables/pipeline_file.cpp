#include <toml++/toml.h>

#include <algorithm>

#include "base/text.h"
#include "migration/tables/pipeline.h"

namespace ordex {
namespace {

using Role = Table::Role;
using Entry = std::pair<std::string, const toml::node*>;

absl::Status At(const toml::node& node, std::string_view problem) {
  return BadArgument("line {}: {}", node.source().begin.line, problem);
}

// In the order of the file, which a toml::table does not keep.
absl::StatusOr<std::vector<Entry>> EntriesOf(const toml::node* node) {
  std::vector<Entry> entries;
  if (node == nullptr) return entries;
  if (!node->is_table())
    return At(
        *node,
        "this should be a table; a setting for all of them goes above the first [tables.NAME]");
  for (const auto& [name, value] : *node->as_table()) entries.emplace_back(name.str(), &value);
  std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  return entries;
}

// Empty if it is absent.
absl::StatusOr<std::string> TextOf(const toml::node* node) {
  if (node == nullptr) return "";
  if (node->is_string()) return node->as_string()->get();
  if (node->is_integer()) return std::to_string(node->as_integer()->get());
  if (node->is_boolean()) return node->as_boolean()->get() ? "true" : "false";
  return At(*node, "this should be a text in quotes");
}

absl::StatusOr<std::vector<std::string>> TextsOf(const toml::node* node) {
  std::vector<std::string> texts;
  if (node != nullptr && node->is_array()) {
    for (const toml::node& element : *node->as_array()) {
      ASSIGN_OR_RETURN(texts.emplace_back(), TextOf(&element));
    }
  } else if (node != nullptr) {
    ASSIGN_OR_RETURN(texts.emplace_back(), TextOf(node));
  }
  return texts;
}

// The place of the value among `names`, or `fallback` if there is none.
template <typename Choice>
absl::StatusOr<Choice> ChoiceOf(const toml::node* node, std::string_view names, Choice fallback) {
  if (node == nullptr) return fallback;
  const std::vector<std::string_view> all = Split(names, ' ');
  const auto found = std::ranges::find(all, node->value_or(std::string_view()));
  if (found == all.end()) return At(*node, fmt::format("this should be one of: {}", names));
  return static_cast<Choice>(found - all.begin());
}

// Takes the settings of a spelling, and refuses every other key that is not among `known`.
absl::Status ReadKeys(const toml::node& node, std::string_view known, Spelling* spelling) {
  ASSIGN_OR_RETURN(const std::vector<Entry> entries, EntriesOf(&node));
  for (const auto& [name, value] : entries) {
    if (spelling != nullptr && Spelling::IsSetting(name)) {
      ASSIGN_OR_RETURN(const std::string text, TextOf(value));
      if (const absl::Status set = spelling->Set(name, text); !set.ok())
        return At(*value, MessageOf(set));
    } else if (std::ranges::count(Split(known, ' '), name) == 0) {
      return At(
          *value,
          fmt::format(
              "the key {} is unknown; here there are: {}{}", Quoted(name), known,
              spelling != nullptr ? " tz money money_digits decimal date_format encoding" : ""));
    }
  }
  return absl::OkStatus();
}

absl::Status ReadRule(const toml::table& rule, FieldRule& field) {
  RETURN_IF_ERROR(ReadKeys(rule, "column type default replace", &field.spelling));
  ASSIGN_OR_RETURN(field.column, TextOf(rule.get("column")));
  const toml::node* fallback = rule.get("default");
  if (field.column.empty() && fallback != nullptr && !StandardTypes().contains(field.path) &&
      !fallback->is_string())
    field.type = fallback->is_boolean() ? FieldRule::Type::kBoolean : FieldRule::Type::kInteger;
  ASSIGN_OR_RETURN(field.type, ChoiceOf(rule.get("type"),
                                        "text list boolean date number integer money", field.type));
  ASSIGN_OR_RETURN(const std::string text, TextOf(fallback));
  std::string json;
  if (const absl::Status converted = field.Convert({text}, json); !converted.ok())
    return At(rule, fmt::format("default{}", MessageOf(converted).substr(field.column.size())));
  field.fallback = json;
  ASSIGN_OR_RETURN(const std::vector<Entry> replacements, EntriesOf(rule.get("replace")));
  for (const auto& [from, to] : replacements) {
    ASSIGN_OR_RETURN(field.replacements[from], TextOf(to));
  }
  return absl::OkStatus();
}

// TOML makes tables of dotted keys too, but not inline ones, which are rules.
absl::Status ReadFields(const toml::node* node, const std::string& prefix, Table& table) {
  ASSIGN_OR_RETURN(const std::vector<Entry> entries, EntriesOf(node));
  for (const auto& [name, value] : entries) {
    const std::string path = prefix + name;
    const toml::table* rule = value->as_table();
    if (rule != nullptr && !rule->is_inline()) {
      RETURN_IF_ERROR(ReadFields(rule, path + '.', table));
      continue;
    }
    FieldRule& field =
        table.fields.emplace_back(FieldRule{path, "", TypeOfField(path), table.spelling});
    if (rule != nullptr) {
      RETURN_IF_ERROR(ReadRule(*rule, field));
    } else {
      ASSIGN_OR_RETURN(field.column, TextOf(value));
    }
    if (field.column.empty() && field.fallback.empty())
      return At(*value, fmt::format("{} needs a column or a default", Quoted(path)));
  }
  return absl::OkStatus();
}

absl::Status ReadRelation(const toml::table& entry, Pipeline& pipeline, Table& table) {
  ASSIGN_OR_RETURN(const std::string parent, TextOf(entry.get("parent")));
  const auto found = std::ranges::find(pipeline.tables, parent, &Table::name);
  if (found == pipeline.tables.end())
    return At(entry,
              fmt::format(
                  "each table but the first has a `parent`, which names a table above; {} does not",
                  Quoted(parent)));
  table.parent = found - pipeline.tables.begin();
  const bool is_lines = table.role == Role::kLines;
  ASSIGN_OR_RETURN(table.link, TextsOf(entry.get(is_lines ? "on" : "via")));
  if (table.link.size() != (is_lines ? found->key : table.key).size()) {
    return At(entry, is_lines ? "`on` names this table's columns that have the parent's key"
                              : "lines need `into` and `on`; a look-up table needs `via`, the "
                                "parent's columns that have its key");
  }
  if (!is_lines) {
    found->look_ups.push_back(pipeline.tables.size());
    ASSIGN_OR_RETURN(table.join, ChoiceOf(entry.get("join"), "auto memory disk", table.join));
    return absl::OkStatus();
  }
  if (table.parent != 0) return At(entry, "the parent of lines is the first table");
  ASSIGN_OR_RETURN(table.into, TextOf(entry.get("into")));
  if (const toml::node* cap = entry.get("max_rows")) {
    table.max_rows = cap->value_or(0U);
    if (table.max_rows == 0) return At(*cap, "max_rows is a whole number from 1");
  }
  return absl::OkStatus();
}

absl::Status ReadTable(const Entry& named, const Spelling& spelling, Pipeline& pipeline) {
  RETURN_IF_ERROR(EntriesOf(named.second).status());
  const toml::table& entry = *named.second->as_table();
  Table table{.name = named.first, .spelling = spelling};
  std::string known = "file key fields";
  if (!pipeline.tables.empty()) {
    table.role = entry.contains("into") || entry.contains("on") ? Role::kLines : Role::kLookUp;
    known += table.role == Role::kLines ? " parent on into max_rows" : " parent via join";
  }
  RETURN_IF_ERROR(ReadKeys(entry, known, &table.spelling));
  ASSIGN_OR_RETURN(table.files, TextsOf(entry.get("file")));
  ASSIGN_OR_RETURN(table.key, TextsOf(entry.get("key")));
  if (table.files.empty()) return At(entry, "every table needs a `file`");
  if (table.key.empty() && table.role != Role::kLines) return At(entry, "this table needs a `key`");
  if (table.role != Role::kMain) RETURN_IF_ERROR(ReadRelation(entry, pipeline, table));
  if (table.role == Role::kLines && table.into.empty())
    return At(entry, "lines need `into`, the name of their array");
  RETURN_IF_ERROR(ReadFields(entry.get("fields"), "", table));
  pipeline.tables.push_back(std::move(table));
  return absl::OkStatus();
}

absl::Status ReadTotal(const Entry& named, Pipeline& pipeline) {
  const toml::node& node = *named.second;
  RETURN_IF_ERROR(ReadKeys(node, "sum times count", nullptr));
  Total total{named.first};
  ASSIGN_OR_RETURN(total.sum, TextOf(node.as_table()->get("sum")));
  ASSIGN_OR_RETURN(total.times, TextOf(node.as_table()->get("times")));
  ASSIGN_OR_RETURN(const std::string counted, TextOf(node.as_table()->get("count")));
  const auto lines = std::ranges::find_if(pipeline.tables, [&](const Table& table) {
    return table.role == Role::kLines &&
           (table.into == counted || total.sum.starts_with(table.into + '.'));
  });
  if (lines == pipeline.tables.end() || total.sum.empty() == counted.empty())
    return At(node,
              "a total has either `count`, the `into` of some lines, or `sum`, a field that starts "
              "with that");
  total.table = lines - pipeline.tables.begin();
  pipeline.totals.push_back(std::move(total));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Pipeline> Pipeline::Parse(std::string_view toml, const Spelling::Settings& flags) {
  toml::table top;
  try {
    top = toml::parse(toml);
  } catch (const toml::parse_error& error) {
    return BadArgument("line {}: {}", error.source().begin.line, error.description());
  }
  Pipeline pipeline;
  Spelling spelling;
  RETURN_IF_ERROR(ReadKeys(top, "index tables totals", &spelling));
  RETURN_IF_ERROR(spelling.SetAll(flags));
  ASSIGN_OR_RETURN(pipeline.index, TextOf(top.get("index")));
  ASSIGN_OR_RETURN(const std::vector<Entry> tables, EntriesOf(top.get("tables")));
  if (tables.empty() || tables.size() > kMaxTables)
    return BadArgument("it needs from 1 to {} of [tables.NAME]", kMaxTables);
  for (const Entry& table : tables) RETURN_IF_ERROR(ReadTable(table, spelling, pipeline));
  ASSIGN_OR_RETURN(const std::vector<Entry> totals, EntriesOf(top.get("totals")));
  for (const Entry& total : totals) RETURN_IF_ERROR(ReadTotal(total, pipeline));
  return pipeline;
}

}  // namespace ordex
