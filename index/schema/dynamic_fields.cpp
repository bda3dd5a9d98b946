#include "index/schema/dynamic_fields.h"

#include "base/text.h"
#include "base/timestamp.h"

namespace ordex {
namespace {

FieldType GuessType(const Json& value) {
  switch (value.type) {
    case JsonType::kBoolean: return FieldType::kBoolean;
    case JsonType::kNumber:
      if (value.text.find_first_of(".eE") != std::string_view::npos) return FieldType::kFloat;
      // Too long for a long, so an id and no quantity.
      return ParseNumber<int64_t>(value.text) ? FieldType::kLong : FieldType::kKeyword;
    case JsonType::kString: {
      const std::optional<Timestamp> date = ParseTimestamp(value.text);
      return date && date->has_day ? FieldType::kDate : FieldType::kText;
    }
    default: return FieldType::kObject;
  }
}

}  // namespace

void ProposeFields(const std::string& path, const Json& value, std::vector<FieldSpec>& fields) {
  if (value.is_null() || fields.size() > kMaxFields) return;
  if (value.is_array()) {
    for (const Json& element : value) ProposeFields(path, element, fields);
    return;
  }
  const FieldType type = GuessType(value);
  fields.push_back({.path = path, .type = type, .is_dynamic = true});
  if (type == FieldType::kText) {
    fields.push_back({.path = path + ".keyword",
                      .type = FieldType::kKeyword,
                      .is_multi_field = true,
                      .is_dynamic = true,
                      .options = R"({"ignore_above":256})"});
  }
  if (path.size() > kMaxPathBytes) return;
  for (const Json& member : value)
    ProposeFields(fmt::format("{}.{}", path, member.key), member, fields);
}

}  // namespace ordex
