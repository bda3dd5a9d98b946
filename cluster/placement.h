#pragma once

#include <map>
#include <string>

#include "cluster/cluster_map.h"

namespace ordex {

enum class Liveness : uint8_t {
  kUp,
  kDown,  // For so short a time that its copies are waited for.
  kLost,
};

[[nodiscard]] bool IsDrained(const ClusterMap& map, const NodeEntry& node);

// How many copies each shard of the cluster should have, the primary included.
[[nodiscard]] size_t CopiesWanted(const ClusterMap& map, std::string_view cluster);

// The controller's decision: sets each shard's `wanted`, and returns whether anything changed.
//
// Copies go to different zones where there are any, and copies and primaries are spread evenly over
// nodes. A copy on a lost node is replaced if another node can take it. Given the same nodes, a
// second call changes nothing. A node missing from `liveness` counts as down.
bool PlaceShards(const ByName<Liveness>& liveness, ClusterMap& map);

// The fewest changes after which the tier's shards differ by at most one slot: for each slot its
// new shard, or 0 if it stays. Empty if none has to move.
[[nodiscard]] std::vector<ShardId> EvenOutSlots(const ClusterMap& map, Tier tier);

}  // namespace ordex
