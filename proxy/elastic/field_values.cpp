#include "proxy/elastic/field_values.h"

#include <algorithm>

#include "index/query/field_queries.h"
#include "proxy/value_json.h"

namespace ordex {
namespace {

// A name in the source may have dots of its own.
void CollectAt(const Json& json, std::string_view path, std::vector<const Json*>& found) {
  if (path.empty() && !json.is_array()) return found.push_back(&json);
  for (const Json& inside : json) {
    if (json.is_array()) {
      CollectAt(inside, path, found);
    } else if (path == inside.key ||
               (path.starts_with(inside.key) && path[inside.key.size()] == '.')) {
      CollectAt(inside, path.substr(std::min(inside.key.size() + 1, path.size())), found);
    }
  }
}

}  // namespace

absl::StatusOr<FieldValues> FieldValues::Read(const IndexView& index, const Json& body) {
  FieldValues values;
  for (const std::string_view name : {"fields", "docvalue_fields"}) {
    const Json& list = body[name];
    if (!list.is_null() && (!list.is_array() || list.size > kMaxClauses))
      return BadArgument("[{}] must be a list of at most {} names", name, kMaxClauses);
    for (const Json& entry : list) RETURN_IF_ERROR(values.Add(index, entry, name != "fields"));
  }
  return values;
}

absl::Status FieldValues::Add(const IndexView& index, const Json& entry, bool is_doc_value) {
  if (entry.is_object()) RETURN_IF_ERROR(ExpectMembers(entry, "fields", {"field", "format"}));
  ASSIGN_OR_RETURN(const std::string_view pattern,
                   ReadText(entry.is_object() ? entry["field"] : entry));
  ASSIGN_OR_RETURN(const std::vector<const Field*> fields, index.FindFields(pattern));
  for (const Field* field : fields) {
    if (is_doc_value && field->path == pattern)
      RETURN_IF_ERROR(IndexView::CheckWholeValues(*field));
    if (is_doc_value && (field->type == FieldType::kText || field->nested_in != nullptr)) continue;
    if (std::ranges::count(wanted_, field, &Wanted::field) > 0) continue;
    ASSIGN_OR_RETURN(
        DateStyle dates,
        ReadDateStyle(entry,
                      field->type == FieldType::kDate || field->path == pattern ? field : nullptr));
    const FieldSpec* spec = index.schema().mapping().Find(field->path);
    const std::string_view path = field->path;
    wanted_.push_back(
        {field, spec != nullptr && spec->is_multi_field ? path.substr(0, path.rfind('.')) : path,
         std::move(dates), is_doc_value});
  }
  return absl::OkStatus();
}

std::vector<Value> FieldValues::ValuesOf(const Wanted& wanted, const StoredOrder& order,
                                         const Json& source) {
  const Field& field = *wanted.field;
  if (field.path == "_id") return {order.id};
  if (field.path == "_seq_no") return {order.stamp.seq};
  std::vector<const Json*> found;
  CollectAt(source, wanted.source_path, found);
  std::vector<Value> values;
  for (const Json* json : found) {
    if (!json->is_scalar() && !(json->is_null() && field.null_value)) continue;
    const std::string_view text =
        json->is_null() && field.null_value ? std::string_view(*field.null_value) : json->text;
    if (field.type == FieldType::kText) {
      values.emplace_back(std::string(text));
    } else if (HasTerms(field.column.kind)) {
      const auto length =
          std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
      if (field.ignore_above == 0 || length <= field.ignore_above)
        values.emplace_back(field.analyzer.Normalize(text));
    } else if (const absl::StatusOr<int64_t> number = ParseValue(field, text); number.ok()) {
      values.emplace_back(*number);
    }
  }
  if (wanted.is_doc_value) std::ranges::sort(values);
  if (wanted.is_doc_value && HasTerms(field.column.kind))
    values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

void FieldValues::Write(const StoredOrder& order, JsonWriter& out) const {
  JsonDocument json;
  const absl::StatusOr<const Json*> source = json.ParseObject(order.source);
  Require(source.ok(), "a stored source is a JSON object");
  bool is_open = false;
  for (const Wanted& wanted : wanted_) {
    const std::vector<Value> values = ValuesOf(wanted, order, **source);
    if (values.empty()) continue;
    if (!std::exchange(is_open, true)) out.Key("fields").BeginObject();
    out.Key(wanted.field->path).BeginArray();
    for (const Value& value : values) {
      if (wanted.field->type == FieldType::kDate)
        out.String(wanted.dates.Print(std::get<int64_t>(value)));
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
