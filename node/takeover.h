#pragma once

#include "cluster/map_store.h"
#include "node/shard.h"

namespace ordex {

// Readies `primary`, which is already the shard's: refuses older primaries from now on, gets the
// log's last record onto every follower and commits it, and lets it serve once this copy's last
// grant has run out. `is_released` says that there is no older lease to wait for.
Future<absl::Status> TakeOver(Shard& shard, std::shared_ptr<Primary> primary, bool is_released,
                              const MapStore& maps);

}  // namespace ordex
