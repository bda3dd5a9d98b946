#include "proxy/sort_values.h"

#include "base/text.h"
#include "index/schema/scalar.h"
#include "proxy/value_json.h"

namespace ordex {
namespace {

absl::StatusOr<Value> ReadValue(const SortKey& key, const Json& json) {
  if (!json.is_null() && !json.is_scalar())
    return BadArgument("each value must be a string or a number");
  if (HasTerms(key.column.kind)) return json.is_null() ? Value() : Value(std::string(json.text));
  if (json.is_null()) return Value(key.MissingNumber());
  if (key.column.kind == ValueKind::kFloat &&
      (json.text == "Infinity" || json.text == "-Infinity")) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    return Value(SortableBits(json.text == "Infinity" ? kInfinity : -kInfinity));
  }
  // What stands for a missing value is outside the range of most types.
  const bool is_plain_integer =
      key.column.kind == ValueKind::kInteger && json.type == JsonType::kNumber;
  ASSIGN_OR_RETURN(const int64_t number,
                   ParseScalar(is_plain_integer ? FieldType::kLong : key.type, json.text));
  return Value(number);
}

}  // namespace

void WriteSortValues(std::span<const SortKey> keys, const SortValues& values, JsonWriter& out) {
  out.BeginArray();
  for (size_t i = 0; i < keys.size(); ++i) WriteValue(values[i], keys[i].type, out);
  out.EndArray();
}

absl::StatusOr<SortValues> ReadSortValues(std::span<const SortKey> keys, const Json& array) {
  if (!array.is_array() || array.size != keys.size() || keys.empty()) {
    return BadArgument("it needs a sort, and one value for each of its keys; the sort has {}",
                       keys.size());
  }
  SortValues values;
  for (const Json& json : array) {
    ASSIGN_OR_RETURN(Value value, ReadValue(keys[values.size()], json));
    values.push_back(std::move(value));
  }
  return values;
}

}  // namespace ordex
