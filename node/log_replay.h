#pragma once

#include "node/shard_store.h"

namespace ordex {

// Commits the logged writes that the shard's indexes do not have in their files.
[[nodiscard]] absl::Status ReplayLog(ShardStore& store, const ClusterMap& map);

}  // namespace ordex
