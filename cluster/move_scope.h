#pragma once

#include <string_view>

#include "cluster/cluster_map.h"

// Which rows a move may take, judged by their keys alone, and where to. The answers do not change
// at its switch.
namespace ordex {

// The field by which an archive may leave orders behind.
inline constexpr std::string_view kStatusField = "status";

// Whether the move may take any order of the merchant from `shard`.
[[nodiscard]] bool CoversMerchant(const ClusterMap& map, const Move& move, ShardId shard,
                                  std::string_view merchant);

// The shard to which the move would take a row of `shard`, or 0 if it stays. In a plain index
// `merchant` is the routing value, if any. Requires: the move takes that index.
[[nodiscard]] ShardId DestinationOf(const ClusterMap& map, const Move& move, ShardId shard,
                                    bool is_order_index, std::string_view merchant,
                                    std::string_view id);

// Whether the map's move has a fence up in that index on that shard.
[[nodiscard]] bool HasFence(const ClusterMap& map, ShardId shard, IndexId index);
[[nodiscard]] absl::Status HeldByFence();

}  // namespace ordex
