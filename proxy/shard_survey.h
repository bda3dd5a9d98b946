#pragma once

#include <map>
#include <string>

#include "proxy/services.h"

namespace ordex {

enum class Health : uint8_t { kGreen, kYellow, kRed };
[[nodiscard]] std::string_view NameOf(Health health);

// Answers by shard and node. Shard 0 is the node itself, and no node is the shard's primary.
using Survey = std::map<std::pair<ShardId, std::string>, absl::StatusOr<ShardFacts>>;

// What the one node of `ordex serve` is called.
inline constexpr const char* kLocalNode = "local";

enum class Reach : uint8_t { kPrimaries, kCopies, kDigests };

// Asks every node, and every primary about `index`, or about all indexes if that is 0. Beyond
// kPrimaries it also asks each copy that is in sync or joining. A silent node is no failure.
Future<absl::StatusOr<Survey>> AskEveryone(const Services& services, const ClusterMap& map,
                                           IndexId index, Reach reach = Reach::kPrimaries);

// How many of the shard's copies are in sync and up, and how many it should have.
struct CopyCount {
  size_t active = 0;
  size_t wanted = 1;

  [[nodiscard]] Health health() const;
};
[[nodiscard]] CopyCount CountCopies(const Services& services, const ClusterMap& map,
                                    const Survey& survey, ShardId shard);

// The worst of all shards, and of the map's store.
[[nodiscard]] Health HealthOf(const Services& services, const ClusterMap& map,
                              const Survey& survey);

}  // namespace ordex
