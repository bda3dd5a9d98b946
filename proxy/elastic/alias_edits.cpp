#include "proxy/elastic/alias_edits.h"

#include "base/json_read.h"
#include "cluster/map_edits.h"
#include "proxy/index_names.h"

namespace ordex {

absl::Status AddAlias(const std::string& index, std::string_view alias, const Json& options,
                      ClusterMap& map) {
  std::optional<bool>& is_write_index = map.aliases[std::string(alias)][index] = std::nullopt;
  if (!options["is_write_index"].is_null()) {
    ASSIGN_OR_RETURN(is_write_index, ReadBoolean(options["is_write_index"], false));
  }
  map.epoch = map.version;
  return absl::OkStatus();
}

absl::Status DeleteIndexes(const Call& call, std::string_view names, ClusterMap& map) {
  ASSIGN_OR_RETURN(NameRules rules, NameRules::Read(call.target));
  rules.takes_aliases = false;
  ASSIGN_OR_RETURN(const std::vector<IndexView> indexes,
                   OpenIndexes(map, names, call.caller, rules));
  for (const IndexView& index : indexes)
    RETURN_IF_ERROR(DeleteIndex(std::string(index.name()), map));
  map.epoch = map.version;
  return absl::OkStatus();
}

bool NamesAlias(std::string_view names, std::string_view alias) {
  bool is_named = false;
  for (const std::string_view name : Split(names, ',')) {
    if (MatchesStars(AsPattern(name), alias)) is_named = true;
    if (name.starts_with('-') && MatchesStars(name.substr(1), alias)) is_named = false;
  }
  return is_named;
}

size_t WriteAliases(const ClusterMap& map, std::string_view index, std::string_view names,
                    JsonWriter& out) {
  size_t count = 0;
  out.Key("aliases").BeginObject();
  for (const auto& [name, alias] : map.aliases) {
    const auto entry = alias.find(index);
    if (entry == alias.end() || !NamesAlias(names, name)) continue;
    ++count;
    out.Key(name).BeginObject();
    if (const std::optional<bool> is_write_index = entry->second)
      out.Key("is_write_index").Boolean(*is_write_index);
    out.EndObject();
  }
  out.EndObject();
  return count;
}

}  // namespace ordex
