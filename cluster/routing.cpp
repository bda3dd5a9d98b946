#include "cluster/routing.h"

#include <algorithm>

#include "base/hash.h"

namespace ordex {

size_t SlotOf(std::string_view merchant) { return StableHash(merchant) % kSlotCount; }

std::span<const ShardId> ShardsOfMerchant(const ClusterMap& map, std::string_view merchant) {
  if (const auto own = map.placements.find(merchant); own != map.placements.end())
    return own->second;
  return {&map.hot_slots[SlotOf(merchant)], 1};
}

std::vector<ShardId> SpreadOver(const Cluster& cluster, std::string_view merchant, size_t spread) {
  std::vector<ShardId> shards(spread);
  for (size_t i = 0; i < spread; ++i)
    shards[i] = cluster.shards[(SlotOf(merchant) + i) % cluster.shards.size()];
  std::ranges::sort(shards);
  return shards;
}

ShardId PickShard(std::span<const ShardId> shards, std::string_view id) {
  return shards.size() == 1 ? shards[0] : shards[StableHash(id) % shards.size()];
}

ShardId HomeOfOrder(const ClusterMap& map, std::string_view merchant, std::string_view id) {
  return PickShard(ShardsOfMerchant(map, merchant), id);
}

ShardId ColdShardOf(const ClusterMap& map, std::string_view merchant) {
  return map.cold_slots[SlotOf(merchant)];
}

ShardId HomeOfDocument(const ClusterMap& map, std::string_view routing, std::string_view id) {
  return map.hot_slots[SlotOf(routing.empty() ? id : routing)];
}

std::vector<ShardId> ShardsToSearch(const ClusterMap& map,
                                    const std::optional<std::vector<std::string>>& merchants,
                                    bool with_cold) {
  std::vector<ShardId> shards;
  const auto add = [&shards](std::span<const ShardId> more) {
    for (const ShardId shard : more) {
      const auto place = std::ranges::lower_bound(shards, shard);
      if (place == shards.end() || *place != shard) shards.insert(place, shard);
    }
  };
  if (merchants) {
    for (const std::string& merchant : *merchants) {
      add(ShardsOfMerchant(map, merchant));
      if (with_cold) add({&map.cold_slots[SlotOf(merchant)], 1});
    }
    return shards;
  }
  add(map.hot_slots);
  if (with_cold) add(map.cold_slots);
  for (const auto& [merchant, placed] : map.placements) add(placed);
  return shards;
}

std::vector<ShardId> ShardsInUse(const ClusterMap& map) {
  return ShardsToSearch(map, std::nullopt, std::ranges::any_of(map.indexes, [](const auto& entry) {
                          return entry.second.archived_before.has_value();
                        }));
}

}  // namespace ordex
