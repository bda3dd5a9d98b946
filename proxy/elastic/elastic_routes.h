#pragma once

#include <span>

#include "proxy/index_names.h"
#include "proxy/route.h"

// The Elasticsearch protocol. docs/elasticsearch.md says how much of it.
namespace ordex {

// What every endpoint takes. Only the first has an effect: a write always waits for every copy,
// and a request has its key's time limit.
inline constexpr std::string_view kElasticParameters =
    "filter_path error_trace human timeout master_timeout cluster_manager_timeout "
    "wait_for_active_shards";

[[nodiscard]] std::span<const Route> SearchRoutes();
[[nodiscard]] std::span<const Route> ScrollRoutes();
[[nodiscard]] std::span<const Route> BulkRoutes();
[[nodiscard]] std::span<const Route> DocumentRoutes();
[[nodiscard]] std::span<const Route> DeletionRoutes();
[[nodiscard]] std::span<const Route> GetRoutes();
[[nodiscard]] std::span<const Route> IndexRoutes();
[[nodiscard]] std::span<const Route> DefinitionRoutes();
[[nodiscard]] std::span<const Route> AliasRoutes();
[[nodiscard]] std::span<const Route> AnalyzeRoutes();
[[nodiscard]] std::span<const Route> OverviewRoutes();
[[nodiscard]] std::span<const Route> CatRoutes();

// What the path begins with, or empty if it names no index.
[[nodiscard]] inline std::string_view IndexNamesOf(const Call& call) {
  return !call.path.empty() && call.path[0].data() == call.target.segments[0].data() ? call.path[0]
                                                                                     : "";
}

// The indexes that the path names in `map`, or all of them.
[[nodiscard]] inline absl::StatusOr<std::vector<IndexView>> OpenIndexesOf(const Call& call,
                                                                          const ClusterMap& map) {
  ASSIGN_OR_RETURN(const NameRules rules, NameRules::Read(call.target));
  return OpenIndexes(map, IndexNamesOf(call), call.caller, rules);
}

[[nodiscard]] inline std::string UuidOf(const IndexView& index) {
  return fmt::format("{}-{}", index.map().id, index.entry().first_id);
}

// Stores the edit, and says so in Elasticsearch's way.
inline Reply Acknowledge(const Call& call, MapStore::Edit edit) {
  auto update = UpdateMap(call.services, std::move(edit));
  CO_RETURN_IF_ERROR(co_await update);
  co_return JsonResponse(R"({"acknowledged":true})");
}

// The member "_shards" of a request that all of them answered.
inline JsonWriter& WriteShards(size_t shard_count, JsonWriter& out) {
  const auto count = static_cast<int64_t>(shard_count);
  out.Key("_shards").BeginObject();
  return out.Key("total")
      .Integer(count)
      .Key("successful")
      .Integer(count)
      .Raw(R"("skipped":0,"failed":0)")
      .EndObject();
}

}  // namespace ordex
