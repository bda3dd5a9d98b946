#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace ordex {

class Schema;

using ShardId = uint32_t;
using IndexId = uint64_t;  // Never reused, so an index created again under its name starts empty.

inline constexpr size_t kSlotCount = 1024;

enum class Tier : uint8_t { kHot, kDedicated, kCold };

// A named group of shards. Every shard holds its part of every index.
struct Cluster {
  Tier tier = Tier::kHot;
  std::vector<ShardId> shards;
};

struct IndexEntry {
  IndexId id = 0;
  std::shared_ptr<const Schema> schema;
};

enum class Scope : uint8_t { kRead = 1, kWrite = 2, kPersonal = 4 };

struct ApiKey {
  std::string id;
  std::string name;
  std::optional<std::vector<std::string>> merchants;  // Sorted. Nothing means all.
  uint32_t scopes = 0;
  int64_t created_at = 0;

  [[nodiscard]] bool Has(Scope scope) const { return (scopes & static_cast<uint32_t>(scope)) != 0; }
};

template <typename T>
using ByName = std::map<std::string, T, std::less<>>;

// Everything that proxies and nodes must agree on. Each version is immutable once stored.
struct ClusterMap {
  uint64_t version = 0;
  // The last version that changed where an order lives, or what a query's values mean. A request
  // that was planned before it must be planned again.
  uint64_t epoch = 0;
  IndexId next_index_id = 1;
  ShardId next_shard_id = 1;

  ByName<Cluster> clusters;
  // The shard of each slot; empty until the tier has a cluster.
  std::vector<ShardId> hot_slots;
  std::vector<ShardId> cold_slots;
  ByName<std::vector<ShardId>> placements;  // Of the merchants that do not follow their slot.
  ByName<IndexEntry> indexes;
  ByName<ApiKey> keys;  // By the SHA-256 of the key, which itself is stored nowhere.

  // Null if there is no such index.
  [[nodiscard]] const IndexEntry* FindIndex(std::string_view name) const;
  [[nodiscard]] const IndexEntry* FindIndex(IndexId id) const;
};

[[nodiscard]] std::string EncodeMap(const ClusterMap& map);
// Shares the schemas that have not changed since `previous`.
[[nodiscard]] absl::StatusOr<ClusterMap> DecodeMap(std::string_view bytes,
                                                   const ClusterMap& previous);

}  // namespace ordex
