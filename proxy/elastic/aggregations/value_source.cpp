#include "proxy/elastic/aggregations/value_source.h"

#include "index/schema/scalar.h"
#include "proxy/elastic/aggregations/presenter.h"
#include "proxy/value_json.h"

namespace ordex {

absl::StatusOr<ValueSource> ValueSource::Find(const QueryScope& scope, const Json& json,
                                              FieldType unmapped_as) {
  ValueSource source;
  ASSIGN_OR_RETURN(const std::string_view path, ReadText(json["field"]));
  if (path.empty()) return BadArgument("[{}] needs a field", json.key);
  ASSIGN_OR_RETURN(source.field, scope.FindField(path));
  if (source.field != nullptr) RETURN_IF_ERROR(IndexView::CheckWholeValues(*source.field));
  source.type = source.field != nullptr ? source.field->type : unmapped_as;
  ASSIGN_OR_RETURN(source.style, ReadValueStyle(json, source.field));
  return source;
}

absl::StatusOr<ValueSource> ValueSource::Attach(const QueryScope& scope, const Json& json,
                                                FieldType unmapped_as, Aggregation& aggregation) {
  if (json["field"].text == "_index") {  // It has no column, so every row gets this.
    aggregation.type = FieldType::kKeyword;
    aggregation.column = {kAbsentColumn.id, ValueKind::kKeyword};
    aggregation.missing = std::string(scope.index.name());
    return ValueSource();
  }
  ASSIGN_OR_RETURN(ValueSource source, Find(scope, json, unmapped_as));
  aggregation.type = source.type;
  aggregation.column = source.field != nullptr ? source.field->column
                                               : ColumnRef{kAbsentColumn.id, KindOf(source.type)};
  ASSIGN_OR_RETURN(aggregation.missing, source.Read(json["missing"]));
  return source;
}

absl::Status ValueSource::ExpectNumbers(const Json& json) const {
  if (!HasTerms(KindOf(type))) return absl::OkStatus();
  return BadArgument("[{}] does not work on the type {}", json.key, NameOf(type));
}

absl::StatusOr<Value> ValueSource::Read(const Json& json) const {
  if (json.is_null()) return Value();
  ASSIGN_OR_RETURN(const std::string_view text, ReadText(json));
  if (HasTerms(KindOf(type))) return Value(std::string(text));
  const bool is_plain = json.type == JsonType::kNumber && has_text_form();
  const absl::StatusOr<int64_t> number =
      type == FieldType::kDate && !is_plain ? style.Read(text)
                                            : ParseScalar(is_plain ? FieldType::kLong : type, text);
  if (!number.ok()) return AboutField(json.key, number.status());
  return Value(*number);
}

std::string ValueSource::Print(const Value& value) const {
  if (const auto* term = std::get_if<std::string>(&value)) return *term;
  const int64_t number = std::get<int64_t>(value);
  if (style.numbers) return style.numbers->Print(NumberOf(KindOf(type), number));
  if (type == FieldType::kDate) return style.Print(number);
  if (type == FieldType::kBoolean) return number != 0 ? "true" : "false";
  return KindOf(type) == ValueKind::kFloat ? PrintAsKey(FromSortableBits(number))
                                           : std::to_string(number);
}

void ValueSource::WriteKey(const Value& key, JsonWriter& out) const {
  if (has_text_form() || style.numbers) out.Key("key_as_string").String(Print(key));
  WriteValue(key, type, out.Key("key"));
}

}  // namespace ordex
