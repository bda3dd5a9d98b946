#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/cluster_map.h"

// Where orders live. All of these require that the map has a hot cluster.
namespace ordex {

// The first hash.
[[nodiscard]] size_t SlotOf(std::string_view merchant);

// The merchant's own placement if it has one, or else the hot shard of its slot.
[[nodiscard]] std::span<const ShardId> ShardsOfMerchant(const ClusterMap& map,
                                                        std::string_view merchant);

// `spread` of the cluster's shards, sorted, for a placement of the merchant's own.
[[nodiscard]] std::vector<ShardId> SpreadOver(const Cluster& cluster, std::string_view merchant,
                                              size_t spread);

// The second hash picks among `shards`.
[[nodiscard]] ShardId PickShard(std::span<const ShardId> shards, std::string_view id);

[[nodiscard]] ShardId HomeOfOrder(const ClusterMap& map, std::string_view merchant,
                                  std::string_view id);

// For a plain index, which goes by the slot of the routing value, or else of the id.
[[nodiscard]] ShardId HomeOfDocument(const ClusterMap& map, std::string_view routing,
                                     std::string_view id);

// Where the merchant's archived orders are. Requires: the map has a cold cluster.
[[nodiscard]] ShardId ColdShardOf(const ClusterMap& map, std::string_view merchant);

// Every shard that can hold an order of these merchants, or of any merchant, once each.
[[nodiscard]] std::vector<ShardId> ShardsToSearch(
    const ClusterMap& map, const std::optional<std::vector<std::string>>& merchants,
    bool with_cold);

// The same for every order of every index.
[[nodiscard]] std::vector<ShardId> ShardsInUse(const ClusterMap& map);

}  // namespace ordex
