#pragma once

#include <absl/functional/function_ref.h>

#include <string_view>

#include "cluster/cluster_map.h"
#include "index/schema/mapping.h"

// The changes that can be made to a map, for MapStore::Update(). `map.version` is already that of
// the version being made.
namespace ordex {

inline constexpr size_t kMaxIndexes = 1000;
inline constexpr size_t kMaxAliases = 5000;
inline constexpr uint32_t kMaxShardsInCluster = 1024;

// The first hot cluster takes every hot slot, and the first cold one every cold slot. A later one
// takes its share of them only if there is no index yet, and so no order to move.
[[nodiscard]] absl::Status AddCluster(std::string_view name, Tier tier, uint32_t shard_count,
                                      std::optional<uint32_t> replicas, ClusterMap& map);
// For the names of clusters and zones.
[[nodiscard]] absl::Status CheckGroupName(std::string_view name);

[[nodiscard]] absl::Status CreateIndex(std::string_view name, Mapping mapping, ClusterMap& map);
// Also takes it out of its aliases.
[[nodiscard]] absl::Status DeleteIndex(const std::string& name, ClusterMap& map);
// Requires: `change` raises the version of a mapping that it changes.
[[nodiscard]] absl::Status ChangeMapping(IndexId index,
                                         absl::FunctionRef<absl::Status(Mapping&)> change,
                                         ClusterMap& map);

// Call after changing `map.aliases`.
[[nodiscard]] absl::Status CheckAliases(const ClusterMap& map);
// Where writes to `name` go: to itself, unless it is an alias.
[[nodiscard]] absl::StatusOr<std::string_view> WriteIndexOf(const ClusterMap& map,
                                                            std::string_view name);

[[nodiscard]] absl::Status CheckNotRestoring(const ClusterMap& map);
[[nodiscard]] absl::Status NoSuchIndex(std::string_view name);

}  // namespace ordex
