#pragma once

#include <map>

#include "cluster/map_store.h"
#include "cluster/shard_client.h"

// Asks the shards how much a migration would move. Both block.
namespace ordex {

struct MigrationSurvey {
  MigrationEstimate estimate;
  std::vector<uint64_t> hot_orders_by_slot = std::vector<uint64_t>(kSlotCount);
  std::vector<uint64_t> cold_orders_by_slot = std::vector<uint64_t>(kSlotCount);
  std::map<ShardId, int64_t> seqs;
};

[[nodiscard]] absl::StatusOr<MigrationSurvey> SurveyMoves(ShardClient& shards,
                                                          const ClusterMap& map,
                                                          std::span<const Move> moves);

// Also refuses a request that cannot be carried out.
[[nodiscard]] absl::StatusOr<MigrationEstimate> EstimateMigration(MapStore& maps,
                                                                  ShardClient& shards,
                                                                  const MigrationRequest& request);

}  // namespace ordex
