#include "migration/live/target_index.h"

#include <set>

#include "base/text.h"
#include "index/schema/definition.h"

namespace ordex {
namespace {

// The members of each declaration but its "properties", by the field's new path.
using Declarations = std::map<std::string, std::map<std::string, std::string>>;

// Of two indexes that declare a field, the first counts.
void Declare(const Json& properties, const std::string& prefix, const FieldRenames& renames,
             Declarations& declarations, std::set<std::string>& old_paths) {
  for (const Json& field : properties) {
    const std::string path = prefix + std::string(field.key);
    old_paths.insert(path);
    const auto [entry, is_new] = declarations.try_emplace(renames.NewPathOf(path));
    for (const Json& option : field) {
      if (is_new && option.key != "properties") entry->second[std::string(option.key)] = option.raw;
    }
    if (is_new && field.Find("copy_to") != nullptr) {
      std::vector<std::string> targets;
      for (const Json* target : field["copy_to"].OneOrMany())
        targets.push_back(renames.NewPathOf(target->text));
      JsonWriter(entry->second["copy_to"] = "").StringArray(targets);
    }
    Declare(field["properties"], path + '.', renames, declarations, old_paths);
  }
}

// /v1 needs these three, however the source has guessed their types.
void DeclareRoles(Declarations& declarations) {
  for (const char* path : {"merchant_id", "order_id"}) {
    std::erase_if(declarations[path], [](const auto& option) { return option.first != "fields"; });
    declarations[path]["type"] = R"("keyword")";
  }
  declarations["created_at"]["type"] = R"("date")";
}

std::string DefinitionOf(const Json& sources, const Declarations& declarations,
                         const std::function<void(std::string_view)>& on_note) {
  const Json& first = *sources.begin();
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("settings").BeginObject();
  for (const std::string_view name :
       {"analysis", "merchant_field", "time_field", "personal_fields"}) {
    if (const Json* setting = first["settings"]["index"].Find(name))
      out.Key(name).Raw(setting->raw);
  }
  out.EndObject().Key("mappings").BeginObject();
  for (const Json& option : first["mappings"]) {
    if (option.key == "dynamic" || option.key == "_meta" || option.key == "_routing") {
      out.Key(option.key).Raw(option.raw);
    } else if (option.key == "_source") {
      on_note("the source's mapping leaves fields out of _source, and those cannot be copied");
    } else if (option.key != "properties") {
      on_note(fmt::format("the mapping's {} is not copied", Quoted(option.key)));
    }
  }
  out.Key("properties").BeginObject();
  for (const auto& [path, options] : declarations) {
    out.Key(path).BeginObject();
    for (const auto& [name, json] : options) out.Key(name).Raw(json);
    out.EndObject();
  }
  out.EndObject().EndObject().EndObject();
  return body;
}

}  // namespace

absl::StatusOr<TargetIndex> TargetIndex::Prepare(
    JsonClient& ordex, const std::string& name, const Json& sources, const FieldRenames& renames,
    const std::function<void(std::string_view)>& on_note) {
  Declarations declarations;
  std::set<std::string> old_paths;
  for (const Json& source : sources)
    Declare(source["mappings"]["properties"], "", renames, declarations, old_paths);
  for (const auto& [old_path, new_path] : renames.new_by_old()) {
    if (!old_paths.contains(old_path))
      on_note(fmt::format("the source maps no field {}; a rule is NEW=OLD", Quoted(old_path)));
  }
  if (name == kOrdersIndex) DeclareRoles(declarations);

  const std::string target = '/' + PercentEncode(name);
  absl::StatusOr<std::string> described = ordex.Insist("GET", target);
  if (!described.ok() && FaultOf(described.status()) == Fault::kNotFound) {
    const absl::StatusOr<std::string> created =
        ordex.Call("PUT", target, DefinitionOf(sources, declarations, on_note)).Get();
    if (!created.ok())
      return Error(FaultOf(created.status()),
                   "the source's mapping cannot be copied: {}. Create {} with a mapping of your "
                   "own, and run this again",
                   MessageOf(created.status()), Quoted(name));
    described = ordex.Insist("GET", target);
  }
  ASSIGN_OR_RETURN(const ParsedReply reply, ParsedReply::Of(std::move(described)));
  if (reply.root().size != 1) return BadArgument("{} is not one index; give --index", Quoted(name));
  const Json& index = *reply.root().begin();
  const Json& settings = index["settings"]["index"];
  return TargetIndex{std::string(index.key), std::string(settings["uuid"].text),
                     std::string(settings["merchant_field"].text), name == kOrdersIndex};
}

DocumentKey TargetIndex::KeyOf(const DocumentKey& source_key, const Json& document) const {
  if (merchant_field.empty()) return source_key;
  const Json& order_id = document["order_id"];
  return {std::string(document.At(merchant_field).text),
          takes_order_id && order_id.is_scalar() ? std::string(order_id.text) : source_key.id};
}

}  // namespace ordex
