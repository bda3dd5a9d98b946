#include <absl/strings/str_join.h>

#include <array>

#include "base/json_read.h"
#include "cluster/map_edits.h"
#include "proxy/elastic/alias_edits.h"
#include "proxy/elastic/elastic_routes.h"

namespace ordex {
namespace {

// One change of aliases. Both are lists with commas.
struct Action {
  std::string_view kind;
  std::string indexes;
  std::string aliases;
  const Json& options;
};

absl::StatusOr<std::string> ReadNames(const Json& json, std::string_view one,
                                      std::string_view several) {
  ASSIGN_OR_RETURN(const std::vector<std::string> names,
                   ReadTexts(json[json.Find(one) != nullptr ? one : several]));
  if (names.empty() || names[0].empty())
    return BadArgument("[{}] needs [{}] or [{}]", json.key, one, several);
  return absl::StrJoin(names, ",");
}

absl::StatusOr<Action> ReadAction(const Json& entry) {
  ASSIGN_OR_RETURN(const Json* json, OnlyMember(entry, "actions"));
  Action action{json->key, "", "", *json};
  if (action.kind != "add" && action.kind != "remove" && action.kind != "remove_index")
    return BadArgument("the action {} is not add, remove or remove_index", Quoted(action.kind));
  RETURN_IF_ERROR(
      ExpectMembers(*json, action.kind,
                    {"index", "indices", "alias", "aliases", "is_write_index", "must_exist"}));
  ASSIGN_OR_RETURN(action.indexes, ReadNames(*json, "index", "indices"));
  if (action.kind == "remove_index") return action;
  ASSIGN_OR_RETURN(action.aliases, ReadNames(*json, "alias", "aliases"));
  return action;
}

absl::Status NoSuchAlias(std::string_view names) {
  return Error(Fault::kNoAlias, "aliases [{}] missing", names);
}

// Returns whether it found anything to do.
absl::StatusOr<bool> Apply(const Call& call, const Action& action, ClusterMap& map) {
  if (action.kind == "remove_index") {
    RETURN_IF_ERROR(DeleteIndexes(call, action.indexes, map));
    return true;
  }
  ASSIGN_OR_RETURN(const std::vector<IndexView> indexes,
                   OpenIndexes(map, action.indexes, call.caller,
                               {.allows_no_match = false, .takes_aliases = false}));
  bool has_acted = action.kind == "add";
  for (const IndexView& view : indexes) {
    const std::string index(view.name());
    if (action.kind == "add") {
      for (const std::string_view alias : Split(action.aliases, ','))
        RETURN_IF_ERROR(AddAlias(index, alias, action.options, map));
      if (map.aliases.size() > kMaxAliases) RETURN_IF_ERROR(CheckAliases(map));
      continue;
    }
    for (auto& [name, alias] : map.aliases)
      has_acted |= NamesAlias(action.aliases, name) && alias.erase(index) > 0;
  }
  std::erase_if(map.aliases, [](const auto& alias) { return alias.second.empty(); });
  if (!has_acted && action.options["must_exist"].text == "true") return NoSuchAlias(action.aliases);
  return has_acted;
}

// All or none, and so that no request sees a state in between.
Reply ApplyAll(const Call& call, std::vector<Action> actions) {
  return Acknowledge(call, [&call, actions = std::move(actions)](ClusterMap& map) {
    bool has_acted = false;
    for (const Action& action : actions) {
      ASSIGN_OR_RETURN(const bool acted, Apply(call, action, map));
      has_acted |= acted;
    }
    map.epoch = map.version;
    return has_acted ? CheckAliases(map) : NoSuchAlias(actions[0].aliases);
  });
}

Reply ChangeAliases(const Call& call) {
  constexpr size_t kMaxActions = 1000;
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  CO_RETURN_IF_ERROR(ExpectMembers(*body, "_aliases", {"actions"}));
  const Json& list = (*body)["actions"];
  if (!list.is_array() || list.size == 0 || list.size > kMaxActions)
    co_return BadArgument("[actions] must be a list of 1 to {} actions", kMaxActions);
  std::vector<Action> actions;
  for (const Json& entry : list) {
    CO_ASSIGN_OR_RETURN(Action action, ReadAction(entry));
    actions.push_back(std::move(action));
  }
  auto applied = ApplyAll(call, std::move(actions));
  co_return co_await applied;
}

Reply ChangeOne(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* options, call.ParseBody(json));
  if (!options->is_null())
    CO_RETURN_IF_ERROR(ExpectMembers(*options, "an alias", {"is_write_index"}));
  std::vector<Action> actions;
  actions.push_back({call.request.method == "DELETE" ? "remove" : "add", std::string(call.path[0]),
                     std::string(call.path[1]), *options});
  auto applied = ApplyAll(call, std::move(actions));
  co_return co_await applied;
}

Reply GetAliases(const Call& call) {
  constexpr int64_t kMaxNames = 100;  // Each is tried on every alias.
  const bool has_names = call.path.size() > (IndexNamesOf(call).empty() ? 0 : 1);
  const std::string_view names = has_names ? call.path.back() : "*";
  if (std::ranges::count(names, ',') >= kMaxNames)
    co_return BadArgument("ask for at most {} aliases at a time", kMaxNames);
  CO_ASSIGN_OR_RETURN(const std::vector<IndexView> indexes, OpenIndexesOf(call, call.map));
  std::set<std::string> missing;
  for (const std::string_view name : Split(names, ',')) {
    const auto alias = call.map.aliases.find(name);
    if (!IsPattern(name) && !name.starts_with('-') &&
        (alias == call.map.aliases.end() ||
         std::ranges::none_of(indexes, [&alias](const IndexView& index) {
           return alias->second.contains(index.name());
         })))
      missing.emplace(name);
  }
  std::string body;
  JsonWriter out(body);
  out.BeginObject();
  if (!missing.empty())
    out.Key("error")
        .String(fmt::format("alias{} [{}] missing", missing.size() > 1 ? "es" : "",
                            absl::StrJoin(missing, ",")))
        .Key("status")
        .Integer(404);
  bool has_any = !has_names;
  for (const IndexView& index : indexes) {
    const JsonWriter::Mark before = out.mark();
    const bool has_some =
        WriteAliases(call.map, index.name(), names, out.Key(index.name()).BeginObject()) > 0;
    out.EndObject();
    if (has_names && !has_some) out.Rewind(before);
    has_any |= has_some;
  }
  out.EndObject();
  co_return JsonResponse(std::move(body),
                         missing.empty() && (has_any || call.request.method != "HEAD") ? 200 : 404);
}

constexpr std::array kRoutes = {
    Route{"POST", "/_aliases", Access::kAdmin, ChangeAliases, ""},
    Route{"PUT POST DELETE", "/{}/_alias/{}", Access::kAdmin, ChangeOne, ""},
    Route{"PUT POST DELETE", "/{}/_aliases/{}", Access::kAdmin, ChangeOne, ""},
    Route{"GET", "/_aliases", Access::kAnyKey, GetAliases, kNameParameters},
    Route{"GET", "/_alias", Access::kAnyKey, GetAliases, kNameParameters},
    Route{"GET", "/_alias/{}", Access::kAnyKey, GetAliases, kNameParameters},
    Route{"GET", "/{}/_alias", Access::kAnyKey, GetAliases, kNameParameters},
    Route{"GET", "/{}/_alias/{}", Access::kAnyKey, GetAliases, kNameParameters},
};

}  // namespace

std::span<const Route> AliasRoutes() { return kRoutes; }

}  // namespace ordex
