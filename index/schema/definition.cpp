#include "index/schema/definition.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/json_read.h"
#include "base/json_writer.h"
#include "base/text.h"

namespace ordex {
namespace {

using Settings = std::map<std::string, const Json*, std::less<>>;

// The cluster map places shards and copies, writes are searchable at once, and the limits are
// fixed. Many Elasticsearch definitions have these, and they are kept to be shown.
constexpr std::array<std::string_view, 13> kSettingsWithoutEffect = {"number_of_shards",
                                                                     "gc_deletes",
                                                                     "number_of_replicas",
                                                                     "refresh_interval",
                                                                     "auto_expand_replicas",
                                                                     "number_of_routing_shards",
                                                                     "codec",
                                                                     "translog.",
                                                                     "merge.",
                                                                     "requests.cache.enable",
                                                                     "max_ngram_diff",
                                                                     "mapping.total_fields.limit",
                                                                     "mapping.nested_fields.limit"};

constexpr std::array<std::string_view, 19> kOpaqueTypes = {
    "geo_point",     "geo_shape",     "xy_point",     "xy_shape",    "ip",
    "binary",        "integer_range", "long_range",   "float_range", "double_range",
    "date_range",    "ip_range",      "flat_object",  "flattened",   "completion",
    "unsigned_long", "date_nanos",    "rank_feature", "knn_vector"};

std::string ObjectOf(const Settings& members) {
  std::string text;
  JsonWriter out(text);
  out.BeginObject();
  for (const auto& [name, value] : members) out.Key(name).Raw(value->raw);
  out.EndObject();
  return members.empty() ? "" : text;
}

// What a declaration says besides its parts, and its type if that is one of ours.
std::string OptionsIn(const Json& json, FieldType type) {
  Settings options;
  for (const Json& member : json) {
    if (member.key != "properties" && member.key != "fields" &&
        (member.key != "type" || member.text != NameOf(type)))
      options[std::string(member.key)] = &member;
  }
  return ObjectOf(options);
}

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
  std::optional<FieldType> type = FieldTypeNamed(name);
  if (name == "wildcard") type = FieldType::kKeyword;
  if (name == "nested") type = FieldType::kObject;
  if (std::ranges::contains(kOpaqueTypes, name) ||
      (type == FieldType::kObject && json["enabled"].text == "false"))
    type = FieldType::kOpaque;
  if (!type || name.starts_with('_') || (field.is_multi_field && type == FieldType::kObject))
    return BadArgument("the type {} is not supported", Quoted(name));
  field.type = *type;
  field.options = OptionsIn(json, field.type);
  const std::string_view wrong_parts = field.type == FieldType::kObject ? "fields" : "properties";
  if (field.type == FieldType::kOpaque || json[wrong_parts].is_null()) return absl::OkStatus();
  return BadArgument("[{}] does not support {}", name, Quoted(wrong_parts));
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
    if (are_multi_fields && (!json["fields"].is_null() || json.key.contains('.'))) {
      return AboutField(field.path, BadArgument("a multi-field cannot have parts of its own"));
    }
    fields.push_back(field);
    if (field.type == FieldType::kOpaque) continue;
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

// It does not change how orders are indexed.
bool MayChangeInPlace(std::string_view name) {
  return name == "max_result_window" ||
         std::ranges::any_of(kSettingsWithoutEffect, [name](std::string_view known) {
           return known.ends_with('.') ? name.starts_with(known) : name == known;
         });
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
    } else if (name == "max_result_window") {
      RETURN_IF_ERROR(ReadInteger(*value, 1, 1, INT32_MAX).status());
    } else if (!name.starts_with("analysis.") && !MayChangeInPlace(name)) {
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

// Also takes the options of the whole, which add to those that `mapping` has.
absl::StatusOr<std::vector<FieldSpec>> ReadMappings(const Json& mappings, Mapping& mapping) {
  std::vector<FieldSpec> fields;
  if (mappings.is_null()) return fields;
  RETURN_IF_ERROR(Reclassify(
      ExpectMembers(mappings, "mappings", {"properties", "dynamic", "_meta", "_routing"}),
      Fault::kBadDocument));
  RETURN_IF_ERROR(
      Reclassify(ReadProperties(mappings["properties"], "", false, fields), Fault::kBadDocument));
  JsonDocument json;
  Settings options;
  for (const Json* object :
       {*json.ParseObject(mapping.options.empty() ? "{}" : std::string_view(mapping.options)),
        &mappings}) {
    for (const Json& member : *object) options[std::string(member.key)] = &member;
  }
  options.erase("properties");
  mapping.options = ObjectOf(options);
  return fields;
}

absl::Status ReadSettings(const Json& json, Mapping& mapping) {
  if (!json.is_null()) RETURN_IF_ERROR(ExpectObject(json, "settings"));
  Settings settings;
  Flatten(json, "", settings);
  RETURN_IF_ERROR(ApplySettings(settings, mapping));
  JsonDocument old;
  for (const Json& member :
       **old.ParseObject(mapping.settings.empty() ? "{}" : std::string_view(mapping.settings)))
    settings.try_emplace(std::string(member.key), &member);
  std::erase_if(settings, [](const auto& entry) { return entry.second->is_null(); });
  mapping.settings = ObjectOf(settings);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Mapping> ParseIndexDefinition(std::string_view name, const Json& body) {
  if (!body.is_null())
    RETURN_IF_ERROR(ExpectMembers(body, "create index", {"settings", "mappings", "aliases"}));
  Mapping mapping{.personal_fields = {"receiver.name", "receiver.phone", "receiver.address"}};
  ASSIGN_OR_RETURN(std::vector<FieldSpec> fields, ReadMappings(body["mappings"], mapping));
  if (fields.empty() && name == kOrdersIndex) fields = StandardFields();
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
  Mapping mapping = old;
  ASSIGN_OR_RETURN(const std::vector<FieldSpec> fields,
                   ReadMappings(is_bare ? body : body["mappings"], mapping));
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

absl::Status AmendMappings(const Json& mappings, Mapping& mapping) {
  ASSIGN_OR_RETURN(const std::vector<FieldSpec> fields, ReadMappings(mappings, mapping));
  ++mapping.version;
  return AddFields(fields, mapping);
}

absl::Status AmendSettings(const Json& json, Mapping& mapping) {
  Settings settings;
  Flatten(json, "", settings);
  if (settings.empty()) return BadArgument("there are no settings to change");
  RETURN_IF_ERROR(ReadSettings(json, mapping));
  for (const auto& [name, value] : settings) {
    if (!MayChangeInPlace(name))
      return BadArgument(
          "the setting {} cannot be changed in place; `ordex admin reindex` changes analyzers and "
          "personal fields",
          Quoted("index." + name));
  }
  ++mapping.version;
  return absl::OkStatus();
}

std::string FlattenSettings(const Json& json) {
  Settings settings;
  Flatten(json, "", settings);
  return settings.empty() ? "{}" : ObjectOf(settings);
}

Mapping StandardOrderMapping() { return *ParseIndexDefinition(kOrdersIndex, Json()); }

}  // namespace ordex
