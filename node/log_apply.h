#pragma once

#include "node/shard.h"

// Brings logged writes into a shard's indexes. The caller holds the shard's turn.
namespace ordex {

// At the start. The last record may never have been committed, so it is left as `uncommitted`.
[[nodiscard]] absl::Status ReplayLog(Shard& shard, const ClusterMap& map);

// Commits `shard.uncommitted`, if there is one. `map` must know the indexes that it writes to.
[[nodiscard]] absl::Status CommitLastRecord(Shard& shard, const ClusterMap& map);

}  // namespace ordex
