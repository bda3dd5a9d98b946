#include <algorithm>
#include <array>
#include <map>

#include "base/json_builder.h"
#include "base/json_read.h"
#include "cluster/map_edits.h"
#include "cluster/routing.h"
#include "index/schema/definition.h"
#include "proxy/elastic/alias_edits.h"
#include "proxy/elastic/elastic_routes.h"

// Shows and changes the mappings and the settings of indexes.
namespace ordex {
namespace {

void WriteMembersOf(std::string_view object, JsonWriter& out) {
  if (!object.empty()) out.Raw(object.substr(1, object.size() - 2));
}

void WriteProperties(const IndexView& index, std::string_view member,
                     std::vector<const Field*> fields, JsonWriter& out) {
  // A guessed field may have come from another merchant's order.
  std::erase_if(fields, [&index](const Field* field) {
    return field->type == FieldType::kFolded || (field->is_dynamic && index.caller().merchants());
  });
  if (fields.empty()) return;
  std::ranges::sort(fields, {}, &Field::path);
  out.Key(member).BeginObject();
  for (const Field* field : fields) {
    const FieldSpec& spec = *index.schema().mapping().Find(field->path);
    out.Key(std::string_view(field->path).substr(field->path.rfind('.') + 1)).BeginObject();
    if (field->members.empty() && field->type_name == NameOf(field->type))
      out.Key("type").String(field->type_name);
    WriteMembersOf(spec.options, out);
    // Elasticsearch spells this default out, as the type once had another.
    if (field->type_name == "wildcard" && !spec.options.contains("doc_values"))
      out.Key("doc_values").Boolean(true);
    WriteProperties(index, "fields", field->multi_fields, out);
    WriteProperties(index, "properties", field->MemberList(), out);
    out.EndObject();
  }
  out.EndObject();
}

void WriteMappings(const IndexView& index, JsonWriter& out) {
  out.Key("mappings").BeginObject();
  WriteMembersOf(index.schema().mapping().options, out);
  WriteProperties(index, "properties", index.schema().root().MemberList(), out);
  out.EndObject();
}

// Elasticsearch shows every value as a string, or as a list of them.
std::string AsSetting(const Json& value) {
  std::string text;
  JsonWriter out(text);
  if (value.is_array()) out.BeginArray();
  for (const Json* one : value.OneOrMany()) out.String(one->text);
  if (value.is_array()) out.EndArray();
  return text;
}

void WriteSettings(const IndexView& index, bool is_flat, JsonWriter& out) {
  const Mapping& mapping = index.schema().mapping();
  const auto text = [](std::string_view value) {
    return AsSetting({.type = JsonType::kString, .text = value});
  };
  std::map<std::string, std::string> settings = {
      {"number_of_shards",
       text(std::to_string(ShardsToSearch(index.map(), std::nullopt, false).size()))},
      {"number_of_replicas", text("0")},
      {"provided_name", text(index.name())},
      {"uuid", text(UuidOf(index))}};
  if (index.schema().is_order_index()) {
    settings["merchant_field"] = text(mapping.merchant_field);
    settings["time_field"] = text(mapping.time_field);
    JsonWriter(settings["personal_fields"]).StringArray(mapping.personal_fields);
  }
  for (const Json& setting : index.schema().settings())
    settings[std::string(setting.key)] = AsSetting(setting);
  ObjectBuilder nested;
  for (const auto& [name, value] : settings) is_flat |= !nested.Set("index." + name, value).ok();
  out.Key("settings");
  if (!is_flat) return nested.Write(out);
  out.BeginObject();
  for (const auto& [name, value] : settings) out.Key("index." + name).Raw(value);
  out.EndObject();
}

Reply Show(const Call& call) {
  CO_ASSIGN_OR_RETURN(const std::vector<IndexView> indexes, OpenIndexesOf(call, call.map));
  const std::string& part = call.target.segments.back();
  const bool is_whole = part != "_mapping" && part != "_settings";
  if (indexes.size() > 1) co_await ResumeOn(call.services.workers);
  std::string body;
  JsonWriter out(body);
  out.BeginObject();
  for (const IndexView& index : indexes) {
    out.Key(index.name()).BeginObject();
    if (is_whole) WriteAliases(call.map, index.name(), "*", out);
    if (part != "_settings") WriteMappings(index, out);
    if (part != "_mapping") WriteSettings(index, call.Parameter("flat_settings") == "true", out);
    out.EndObject();
  }
  out.EndObject();
  co_return JsonResponse(std::move(body),
                         indexes.empty() && call.request.method == "HEAD" ? 404 : 200);
}

Reply Amend(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  CO_RETURN_IF_ERROR(ExpectObject(*body, "the body"));
  const auto change = [&](Mapping& mapping) {
    if (call.target.segments.back() == "_mapping") return AmendMappings(*body, mapping);
    return AmendSettings(
        body->size == 1 && (*body)["settings"].is_object() ? (*body)["settings"] : *body, mapping);
  };
  auto update = Acknowledge(call, [&](ClusterMap& map) {
    ASSIGN_OR_RETURN(const std::vector<IndexView> indexes, OpenIndexesOf(call, map));
    for (const IndexView& index : indexes)
      RETURN_IF_ERROR(ChangeMapping(index.entry().id, change, map));
    return absl::OkStatus();
  });
  co_return co_await update;
}

}  // namespace

std::span<const Route> DefinitionRoutes() {
  static const std::string kShow = fmt::format("{} flat_settings local", kNameParameters);
  static const std::array kRoutes = {
      Route{"GET", "/{}", Access::kAnyKey, Show, kShow},
      Route{"GET", "/_mapping", Access::kAnyKey, Show, kShow},
      Route{"GET", "/{}/_mapping", Access::kAnyKey, Show, kShow},
      Route{"GET", "/_settings", Access::kAnyKey, Show, kShow},
      Route{"GET", "/{}/_settings", Access::kAnyKey, Show, kShow},
      Route{"PUT POST", "/{}/_mapping", Access::kAdmin, Amend, kNameParameters},
      Route{"PUT", "/_settings", Access::kAdmin, Amend, kNameParameters},
      Route{"PUT", "/{}/_settings", Access::kAdmin, Amend, kNameParameters},
  };
  return kRoutes;
}

}  // namespace ordex
