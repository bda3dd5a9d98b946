#include "proxy/elastic/field_values.h"

#include <algorithm>

#include "index/query/field_queries.h"
#include "proxy/value_json.h"

namespace ordex {

absl::StatusOr<FieldValues> FieldValues::Read(const QueryScope& scope, const Json& body,
                                              const std::string* doc_values) {
  FieldValues values;
  for (const std::string_view name :
       doc_values != nullptr ? Split(*doc_values, ',') : std::vector<std::string_view>())
    RETURN_IF_ERROR(values.Add(scope, {.type = JsonType::kString, .text = name}, true));
  for (const std::string_view name : {"fields", "docvalue_fields"}) {
    const Json& list = body[name];
    if (!list.is_null() && (!list.is_array() || list.size > kMaxClauses))
      return BadArgument("[{}] must be a list of at most {} names", name, kMaxClauses);
    for (const Json& entry : list) RETURN_IF_ERROR(values.Add(scope, entry, name != "fields"));
  }
  return values;
}

absl::Status FieldValues::Add(const QueryScope& scope, const Json& entry, bool is_doc_value) {
  if (entry.is_object()) RETURN_IF_ERROR(ExpectMembers(entry, "fields", {"field", "format"}));
  ASSIGN_OR_RETURN(const std::string_view pattern,
                   ReadText(entry.is_object() ? entry["field"] : entry));
  ASSIGN_OR_RETURN(const std::vector<SourceField> fields, SourceField::Find(scope, pattern));
  for (const SourceField& found : fields) {
    const Field* field = found.field;
    if (is_doc_value && field->path == pattern)
      RETURN_IF_ERROR(IndexView::CheckWholeValues(*field));
    if (is_doc_value && (field->type == FieldType::kText ||
                         (field->nested_in != nullptr && field->nested_in != scope.nested)))
      continue;
    if (std::ranges::contains(wanted_, field, &Wanted::field)) continue;
    ASSIGN_OR_RETURN(
        ValueStyle style,
        ReadValueStyle(
            entry, field->type == FieldType::kDate || field->path == pattern ? field : nullptr));
    wanted_.push_back({found, std::move(style), is_doc_value});
  }
  return absl::OkStatus();
}

std::vector<Value> FieldValues::ValuesOf(const Wanted& wanted, const StoredOrder& order,
                                         const Json& source) {
  const Field& field = *wanted.field;
  if (field.path == "_id") return {order.id};
  if (field.path == "_seq_no") return {order.stamp.seq};
  std::vector<Value> values;
  for (const std::string_view text : wanted.ValuesIn(source)) {
    if (field.type == FieldType::kText) {
      values.emplace_back(std::string(text));
    } else if (HasTerms(field.column.kind)) {
      if (!field.Ignores(text)) values.emplace_back(field.analyzer.Normalize(text));
    } else if (const absl::StatusOr<int64_t> number = ParseValue(field, text); number.ok()) {
      values.emplace_back(*number);
    }
  }
  if (wanted.is_doc_value) std::ranges::sort(values);
  if (wanted.is_doc_value && HasTerms(field.column.kind))
    values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

void FieldValues::Write(const StoredOrder& order, const Json& source, JsonWriter& out) const {
  bool is_open = false;
  for (const Wanted& wanted : wanted_) {
    const std::vector<Value> values = ValuesOf(wanted, order, source);
    if (values.empty()) continue;
    if (!std::exchange(is_open, true)) out.Key("fields").BeginObject();
    out.Key(wanted.field->path).BeginArray();
    for (const Value& value : values) {
      if (wanted.field->type == FieldType::kDate)
        out.String(wanted.style.Print(std::get<int64_t>(value)));
      else if (wanted.style.numbers)
        out.String(wanted.style.numbers->Print(
            NumberOf(wanted.field->column.kind, std::get<int64_t>(value))));
      else if (wanted.field->type == FieldType::kBoolean)
        out.Boolean(std::get<int64_t>(value) != 0);
      else
        WriteValue(value, wanted.field->type, out);
    }
    out.EndArray();
  }
  if (is_open) out.EndObject();
}

}  // namespace ordex
