#include "index/schema/definition.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/json_read.h"
#include "base/text.h"

namespace ordex {
namespace {

using Settings = std::map<std::string, const Json*, std::less<>>;

// The cluster map places shards and copies, and writes are searchable at once, so these cannot
// change an answer. Nearly every Elasticsearch definition has them.
constexpr std::array<std::string_view, 3> kSettingsWithoutEffect = {
    "number_of_shards", "number_of_replicas", "refresh_interval"};

std::vector<FieldSpec> StandardFields() {
  std::vector<FieldSpec> fields;
  const auto add = [&fields](FieldType type, std::string_view paths) {
    for (const std::string_view path : Split(paths, ' '))
      fields.push_back({std::string(path), type});
  };
  add(FieldType::kKeyword,
      "order_id merchant_id buyer_id status order_type channel currency carrier tracking_no "
      "invoice_status after_sale_status tags receiver.name receiver.phone receiver.province "
      "receiver.city items.sku_id items.category");
  add(FieldType::kDate, "created_at paid_at promise_at updated_at");
  add(FieldType::kLong, "amount items.price");
  add(FieldType::kInteger, "rating items.quantity");
  add(FieldType::kText, "receiver.address items.title");
  return fields;
}

absl::Status ReadProperties(const Json& properties, const std::string& prefix,
                            bool are_multi_fields, std::vector<FieldSpec>& fields);

absl::Status ReadOptions(const Json& json, FieldSpec& field) {
  RETURN_IF_ERROR(ExpectObject(json, "its mapping"));
  ASSIGN_OR_RETURN(const std::string_view name, ReadText(json["type"], "object"));
  const std::optional<FieldType> type = FieldTypeNamed(name);
  if (!type || type == FieldType::kFolded || (field.is_multi_field && type == FieldType::kObject)) {
    return BadArgument("the type {} is not supported", Quoted(name));
  }
  field.type = *type;
  switch (field.type) {
    case FieldType::kObject: return ExpectMembers(json, name, {"type", "properties"});
    case FieldType::kText: {
      ASSIGN_OR_RETURN(field.analyzer, ReadText(json["analyzer"]));
      ASSIGN_OR_RETURN(field.search_analyzer, ReadText(json["search_analyzer"]));
      return ExpectMembers(json, name, {"type", "fields", "analyzer", "search_analyzer"});
    }
    case FieldType::kKeyword: {
      ASSIGN_OR_RETURN(field.ignore_above, ReadInteger(json["ignore_above"], 0, 1, INT32_MAX));
      return ExpectMembers(json, name, {"type", "fields", "ignore_above"});
    }
    default: return ExpectMembers(json, name, {"type", "fields"});
  }
}

absl::Status ReadProperties(const Json& properties, const std::string& prefix,
                            bool are_multi_fields, std::vector<FieldSpec>& fields) {
  if (properties.is_null()) return absl::OkStatus();
  RETURN_IF_ERROR(ExpectObject(properties, properties.key));
  for (const Json& json : properties) {
    FieldSpec field{.path = prefix + std::string(json.key), .is_multi_field = are_multi_fields};
    if (field.path.size() > kMaxPathBytes)
      return BadArgument("the field {} is too long", Quoted(field.path));
    RETURN_IF_ERROR(AboutField(field.path, ReadOptions(json, field)));
    if (are_multi_fields &&
        (!json["fields"].is_null() || json.key.find('.') != std::string::npos)) {
      return AboutField(field.path, BadArgument("a multi-field cannot have parts of its own"));
    }
    fields.push_back(field);
    RETURN_IF_ERROR(ReadProperties(json["properties"], field.path + '.', false, fields));
    RETURN_IF_ERROR(ReadProperties(json["fields"], field.path + '.', true, fields));
  }
  return absl::OkStatus();
}

// {"index": {"a": 1}}, {"index.a": 1} and {"a": 1} are the same setting.
void Flatten(const Json& json, const std::string& prefix, Settings& settings) {
  constexpr std::string_view kScope = "index.";
  for (const Json& member : json) {
    const std::string name = prefix + std::string(member.key);
    if (member.is_object() && name.size() < kMaxPathBytes) {
      Flatten(member, name + '.', settings);
    } else {
      settings[name.substr(name.starts_with(kScope) ? kScope.size() : 0)] = &member;
    }
  }
}

absl::Status ApplySettings(const Settings& settings, Mapping& mapping) {
  for (const auto& [name, value] : settings) {
    if (name == "merchant_field") {
      ASSIGN_OR_RETURN(mapping.merchant_field, ReadText(*value));
    } else if (name == "time_field") {
      ASSIGN_OR_RETURN(mapping.time_field, ReadText(*value));
    } else if (name == "personal_fields") {
      ASSIGN_OR_RETURN(const std::vector<std::string> lists, ReadTexts(*value));
      mapping.personal_fields.clear();
      for (const std::string& list : lists) {  // A list setting may be one string with commas.
        for (const std::string_view path : Split(list, ','))
          mapping.personal_fields.emplace_back(Trim(path));
      }
    } else if (std::ranges::find(kSettingsWithoutEffect, name) == kSettingsWithoutEffect.end()) {
      return BadArgument("the setting {} is not supported", Quoted("index." + name));
    }
  }
  return absl::OkStatus();
}

// Naming either field asks for an order index. So does a mapping with both default names.
void ChooseRoles(std::string_view name, Mapping& mapping) {
  const auto has = [&mapping](std::string_view path, FieldType type) {
    const FieldSpec* field = mapping.Find(path);
    return field != nullptr && field->type == type;
  };
  if (mapping.merchant_field.empty() && mapping.time_field.empty() &&
      !(has("merchant_id", FieldType::kKeyword) && has("created_at", FieldType::kDate))) {
    return;
  }
  if (mapping.merchant_field.empty()) mapping.merchant_field = "merchant_id";
  if (mapping.time_field.empty()) mapping.time_field = "created_at";
  if (name == kOrdersIndex && has("order_id", FieldType::kKeyword)) mapping.id_field = "order_id";
}

absl::StatusOr<std::vector<FieldSpec>> ReadMappings(const Json& mappings) {
  std::vector<FieldSpec> fields;
  if (mappings.is_null()) return fields;
  RETURN_IF_ERROR(
      Reclassify(ExpectMembers(mappings, "mappings", {"properties"}), Fault::kBadDocument));
  RETURN_IF_ERROR(
      Reclassify(ReadProperties(mappings["properties"], "", false, fields), Fault::kBadDocument));
  return fields;
}

absl::Status ReadSettings(const Json& json, Mapping& mapping) {
  if (!json.is_null()) RETURN_IF_ERROR(ExpectObject(json, "settings"));
  Settings settings;
  Flatten(json, "", settings);
  return ApplySettings(settings, mapping);
}

}  // namespace

absl::StatusOr<Mapping> ParseIndexDefinition(std::string_view name, const Json& body) {
  if (!body.is_null())
    RETURN_IF_ERROR(ExpectMembers(body, "create index", {"settings", "mappings"}));
  ASSIGN_OR_RETURN(std::vector<FieldSpec> fields, ReadMappings(body["mappings"]));
  if (fields.empty() && name == kOrdersIndex) fields = StandardFields();

  Mapping mapping{.personal_fields = {"receiver.name", "receiver.phone", "receiver.address"}};
  RETURN_IF_ERROR(AddFields(fields, mapping));
  RETURN_IF_ERROR(ReadSettings(body["settings"], mapping));
  ChooseRoles(name, mapping);
  return mapping;
}

absl::StatusOr<Mapping> ParseRedefinition(const Mapping& old, const Json& body) {
  const bool is_bare = body.Find("properties") != nullptr;
  if (const absl::Status shape = ExpectMembers(body, "mapping", {"settings", "mappings"});
      !is_bare && !shape.ok())
    return BadArgument(R"({}; fields go inside {{"properties": ...}})", MessageOf(shape));
  ASSIGN_OR_RETURN(const std::vector<FieldSpec> fields,
                   ReadMappings(is_bare ? body : body["mappings"]));
  Mapping mapping = old;
  mapping.fields.clear();
  RETURN_IF_ERROR(AddFields(fields, mapping));
  InheritFields(old, mapping);
  RETURN_IF_ERROR(ReadSettings(body["settings"], mapping));
  if (mapping.merchant_field != old.merchant_field || mapping.time_field != old.time_field) {
    return BadArgument(
        "a reindex cannot change the merchant field or the time field, which place the orders");
  }
  return mapping;
}

Mapping StandardOrderMapping() { return *ParseIndexDefinition(kOrdersIndex, Json()); }

}  // namespace ordex
