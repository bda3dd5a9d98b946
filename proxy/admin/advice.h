#pragma once

#include <map>
#include <string>
#include <vector>

#include "cluster/shard_client.h"

namespace ordex {

struct Advice {
  std::string problem;
  std::string command;  // Ready for a shell.
};

// The merchants and shards that have grown too large, and what to do about each. `shards` has those
// that answered.
[[nodiscard]] std::vector<Advice> Advise(const ClusterMap& map,
                                         const std::map<ShardId, ShardFacts>& shards,
                                         uint64_t max_shard_orders);

}  // namespace ordex
