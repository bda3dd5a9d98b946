#pragma once

#include "cluster/map_store.h"
#include "cluster/shard_client.h"
#include "node/shard.h"

// What a shard shows to operators: its facts, and its files for a backup.
namespace ordex {

// Blocks for as long as it takes to read every row, if the request asks for that.
[[nodiscard]] absl::StatusOr<ShardFacts> DescribeShard(const Shard& shard, const MapStore& maps,
                                                       const ShardTarget& target,
                                                       const DescribeRequest& request);

[[nodiscard]] absl::StatusOr<SegmentPage> ReadSegmentPage(const Snapshot& snapshot,
                                                          SegmentRead request);

}  // namespace ordex
