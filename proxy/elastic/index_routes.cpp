#include <array>

#include "base/json_read.h"
#include "cluster/map_edits.h"
#include "cluster/routing.h"
#include "index/schema/definition.h"
#include "proxy/elastic/alias_edits.h"
#include "proxy/elastic/elastic_routes.h"

namespace ordex {
namespace {

Reply Create(const Call& call) {
  const std::string name(call.path[0]);
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* definition, call.ParseBody(json));
  CO_ASSIGN_OR_RETURN(const Mapping mapping, ParseIndexDefinition(name, *definition));
  const Json& aliases = (*definition)["aliases"];
  if (!aliases.is_null()) CO_RETURN_IF_ERROR(ExpectObject(aliases, "aliases"));
  auto update = UpdateMap(call.services, [&](ClusterMap& map) {
    RETURN_IF_ERROR(CreateIndex(name, mapping, map));
    for (const Json& alias : aliases) {
      RETURN_IF_ERROR(ExpectMembers(alias, "an alias", {"is_write_index"}));
      RETURN_IF_ERROR(AddAlias(name, alias.key, alias, map));
    }
    return CheckAliases(map);
  });
  CO_RETURN_IF_ERROR(co_await update);
  std::string body;
  JsonWriter(body)
      .BeginObject()
      .Raw(R"("acknowledged":true,"shards_acknowledged":true)")
      .Key("index")
      .String(name)
      .EndObject();
  co_return JsonResponse(std::move(body));
}

Reply Delete(const Call& call) {
  return Acknowledge(call,
                     [&call](ClusterMap& map) { return DeleteIndexes(call, call.path[0], map); });
}

// A shard has its part of every index.
absl::StatusOr<std::vector<ShardId>> ShardsOf(const Call& call) {
  RETURN_IF_ERROR(OpenIndexesOf(call, call.map).status());
  return ShardsToSearch(call.map, std::nullopt, true);
}

HttpResponse ShardsResponse(size_t count) {
  return JsonResponse(
      fmt::format(R"({{"_shards":{{"total":{0},"successful":{0},"failed":0}}}})", count));
}

// Every acknowledged write is searchable already.
Reply Refresh(const Call& call) {
  CO_ASSIGN_OR_RETURN(const std::vector<ShardId> shards, ShardsOf(call));
  co_return ShardsResponse(shards.size());
}

Reply Flush(const Call& call) {
  CO_ASSIGN_OR_RETURN(const std::vector<ShardId> shards, ShardsOf(call));
  std::vector<IndexId> merged = {0};
  if (call.target.segments.back() == "_forcemerge") {
    CO_ASSIGN_OR_RETURN(const std::vector<IndexView> indexes, OpenIndexesOf(call, call.map));
    merged.clear();
    for (const IndexView& index : indexes) merged.push_back(index.entry().id);
  }
  for (const IndexId index : merged) {
    for (const ShardId shard : shards) {
      auto flush = call.services.shards.Flush({shard, index, call.map.version});
      CO_RETURN_IF_ERROR(co_await flush);
    }
  }
  co_return ShardsResponse(shards.size());
}

}  // namespace

std::span<const Route> IndexRoutes() {
  static const std::string kFlush = fmt::format("{} force wait_if_ongoing", kNameParameters);
  static const std::string kMerge =
      fmt::format("{} max_num_segments only_expunge_deletes flush", kNameParameters);
  static const std::array kRoutes = {
      Route{"PUT", "/{}", Access::kAdmin, Create, ""},
      Route{"DELETE", "/{}", Access::kAdmin, Delete, kNameParameters},
      Route{"POST GET", "/_refresh", Access::kAnyKey, Refresh, kNameParameters},
      Route{"POST GET", "/{}/_refresh", Access::kAnyKey, Refresh, kNameParameters},
      Route{"POST GET", "/_flush", Access::kAdmin, Flush, kFlush},
      Route{"POST GET", "/{}/_flush", Access::kAdmin, Flush, kFlush},
      Route{"POST", "/_forcemerge", Access::kAdmin, Flush, kMerge},
      Route{"POST", "/{}/_forcemerge", Access::kAdmin, Flush, kMerge},
  };
  return kRoutes;
}

}  // namespace ordex
