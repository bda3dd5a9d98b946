#pragma once

#include <map>
#include <string>

#include "proxy/route.h"

namespace ordex {

enum class Health : uint8_t { kGreen, kYellow, kRed };
[[nodiscard]] std::string_view NameOf(Health health);

// Answers by shard and node. Shard 0 is the node itself, and no node is the shard's primary.
using Survey = std::map<std::pair<ShardId, std::string>, absl::StatusOr<ShardFacts>>;

// Asks every node, and every primary about `index`, or about all indexes if that is 0. With
// `with_digests` it also asks every copy. A silent node is no failure.
Future<absl::StatusOr<Survey>> AskEveryone(const Call& call, IndexId index, bool with_digests);

// How many of the shard's copies are in sync and up, and how many it should have.
struct CopyCount {
  size_t active = 0;
  size_t wanted = 1;

  [[nodiscard]] Health health() const;
};
[[nodiscard]] CopyCount CountCopies(const Call& call, const Survey& survey, ShardId shard);

// The worst of all shards, and of the map's store.
[[nodiscard]] Health HealthOf(const Call& call, const Survey& survey);

}  // namespace ordex
