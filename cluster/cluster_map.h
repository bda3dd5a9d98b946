#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/fair_pool.h"
#include "base/status.h"
#include "cluster/migration.h"

namespace ordex {

enum class Tier : uint8_t { kHot, kDedicated, kCold };

// A named group of shards. Every shard holds its part of every index.
struct Cluster {
  Tier tier = Tier::kHot;
  std::vector<ShardId> shards;
  std::optional<uint32_t>
      replicas;  // Copies beyond the primary. Nothing means one, given two nodes.
};

// Where a copy of a shard is. A node that comes back with another data folder is not that copy.
struct Copy {
  std::string node;  // Its address.
  std::string folder_id;

  auto operator<=>(const Copy&) const = default;
};

// Who holds a shard. The controller sets `wanted`; the copies themselves change the rest.
struct ShardCopies {
  std::vector<Copy> wanted;   // The first should be the primary.
  std::vector<Copy> in_sync;  // Each has every acknowledged write. The primary is among them.
  Copy primary;               // Empty until the shard is first placed.
  int64_t term = 0;           // Rises whenever a process starts to act as the primary.
  bool released = false;      // The last primary gave up its lease, so the next need not wait.

  bool operator==(const ShardCopies&) const = default;
  [[nodiscard]] bool IsWanted(const Copy& copy) const {
    return std::ranges::contains(wanted, copy);
  }
  [[nodiscard]] bool IsInSync(const Copy& copy) const {
    return std::ranges::contains(in_sync, copy);
  }
  [[nodiscard]] bool HasAllWanted() const {
    return std::ranges::all_of(wanted, [this](const Copy& copy) { return IsInSync(copy); });
  }
};

struct NodeEntry {
  std::string cluster;
  std::string zone;
  std::string folder_id;
  bool drained = false;
};

enum class Scope : uint8_t { kRead = 1, kWrite = 2, kPersonal = 4, kMetrics = 8 };

// For each proxy. A 0 is no limit.
struct Quota {
  uint32_t qps = 0;
  uint32_t concurrency = 0;
  uint32_t timeout_millis = 30'000;
  Priority priority = Priority::kNormal;
};

struct ApiKey {
  std::string id;
  std::string name;
  std::optional<std::vector<std::string>> merchants;  // Sorted. Nothing means all.
  uint32_t scopes = 0;
  int64_t created_at = 0;
  Quota quota;

  [[nodiscard]] bool Has(Scope scope) const { return (scopes & static_cast<uint32_t>(scope)) != 0; }
};

template <typename T>
using ByName = std::map<std::string, T, std::less<>>;

// The indexes that one more name stands for, each with its is_write_index if that was given.
using Alias = ByName<std::optional<bool>>;

// Of the events that proxies have accepted and not yet delivered.
struct BufferSettings {
  struct Holder {
    std::string address;
    uint64_t flushed = 0;  // The last `flush_wanted` that it has carried out.
  };

  uint32_t window_millis = 1000;
  uint32_t max_megabytes = 1000;
  uint64_t flush_wanted = 0;  // A version of the map.
  ByName<Holder> holders;     // The buffers that may have events, by their ids.
};

inline constexpr size_t kMaxViews = 32;
inline constexpr size_t kMaxViewParts = 16;

// A materialized view. Its dimensions and sums are SQL expressions.
struct ViewEntry {
  uint64_t id = 0;  // The version of the map that made it.
  std::string index;
  std::vector<std::string> by;
  std::vector<std::string> sums;
  std::string grain;  // Empty if it does not go by time.
  std::string zone;
  std::string unnest;

  auto operator<=>(const ViewEntry&) const = default;
};

// Everything that proxies and nodes must agree on. Each version is immutable once stored.
struct ClusterMap {
  std::string id;  // Random, so that nothing of one installation is taken for another's.
  uint64_t version = 0;
  // The last version that changed where an order lives or what a name stands for, or revoked a key.
  // A request that was planned before it must be planned again.
  uint64_t epoch = 0;
  IndexId next_index_id = 1;
  ShardId next_shard_id = 1;

  ByName<Cluster> clusters;
  // These three are empty in `ordex serve`, where the one node is the only copy of every shard.
  ByName<NodeEntry> nodes;
  std::map<ShardId, ShardCopies> copies;
  std::set<std::string, std::less<>> drained_zones;
  // The shard of each slot; empty until the tier has a cluster.
  std::vector<ShardId> hot_slots;
  std::vector<ShardId> cold_slots;
  ByName<std::vector<ShardId>> placements;  // Of the merchants that do not follow their slot.
  ByName<IndexEntry> indexes;
  ByName<Alias> aliases;  // None is empty, or has the name of an index.
  ByName<ApiKey> keys;    // By the SHA-256 of the key, which itself is stored nowhere.

  ByName<ViewEntry> views;

  BufferSettings buffer;
  // Every copy of a shard purges its files once it has committed this much.
  std::map<ShardId, int64_t> purge_seqs;

  // Oldest first. They run one at a time, in that order.
  std::vector<Migration> migrations;
  std::optional<Move> move;           // Of the first migration that is not over.
  ByName<ArchiveSchedule> schedules;  // By index.

  // The random id of the restore that is filling the indexes, if one is. Nothing is served
  // meanwhile.
  std::string restore;

  // The index with that name, or the only one of the alias with that name; or else null.
  [[nodiscard]] const std::pair<const std::string, IndexEntry>* Resolve(
      std::string_view name) const;
  // The same without its name. An index that is being rebuilt is found only by its id, and so is
  // kProbeIndex.
  [[nodiscard]] const IndexEntry* FindIndex(std::string_view name) const;
  [[nodiscard]] const IndexEntry* FindIndex(IndexId id) const;
  // Such an index has to keep its ids as `orders` itself does, whatever it was created as.
  [[nodiscard]] bool IsBehindOrdersAlias(const IndexEntry& index) const;
  // Requires: there is such a shard.
  [[nodiscard]] const std::pair<const std::string, Cluster>& ClusterOf(ShardId shard) const;
  // Empty for a shard that has not been placed.
  [[nodiscard]] const ShardCopies& CopiesOf(ShardId shard) const;
};

[[nodiscard]] std::string_view NameOf(Tier tier);

[[nodiscard]] std::string EncodeMap(const ClusterMap& map);
// Shares the schemas that have not changed since `previous`.
[[nodiscard]] absl::StatusOr<ClusterMap> DecodeMap(std::string_view bytes,
                                                   const ClusterMap& previous);

}  // namespace ordex
