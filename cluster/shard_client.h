#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/future.h"
#include "cluster/cluster_map.h"
#include "cluster/write_request.h"
#include "index/query/search_request.h"
#include "index/search/aggregate.h"
#include "index/store/snapshot.h"

namespace ordex {

// The most bytes of orders that one shard returns for one request.
inline constexpr size_t kMaxFetchBytes = size_t{256} << 20;

struct ShardTarget {
  ShardId shard = 0;
  IndexId index = 0;
  uint64_t map_version = 0;  // Of the map by which the request was routed and typed.
};

struct GetRequest {
  struct Key {
    std::optional<std::string> merchant;  // Nothing finds the id under every merchant.
    std::string id;
  };
  std::vector<Key> keys;
  bool with_source = true;
};

// Reads the orders behind a shard's hits, as they were when it searched.
class HitReader {
 public:
  virtual ~HitReader() = default;
  // Call at most once.
  virtual Future<absl::StatusOr<std::vector<StoredOrder>>> Read(Span hits, bool with_source) = 0;
};

struct ShardHits {
  uint64_t total = 0;
  std::vector<SortValues> hits;
  std::vector<Aggregate> aggregates;
  std::unique_ptr<HitReader> reader;
};

// What a proxy can ask of a shard. A call that fails with kStaleMap did nothing, and should be
// planned again with a newer map. Requests must stay alive until their Future is set.
class ShardClient {
 public:
  virtual ~ShardClient() = default;

  // A result for each op. A write that succeeded is durable, and every later read sees it.
  virtual Future<absl::StatusOr<std::vector<WriteResult>>> Write(ShardTarget target,
                                                                 const WriteRequest& request) = 0;

  // The orders and tombstones that were found, in the order of their keys.
  virtual Future<absl::StatusOr<std::vector<StoredOrder>>> Get(ShardTarget target,
                                                               const GetRequest& request) = 0;

  virtual Future<absl::StatusOr<ShardHits>> Search(ShardTarget target,
                                                   const SearchRequest& request) = 0;

  // Moves the shard's recent writes from its log into segment files.
  virtual Future<absl::Status> Flush(ShardTarget target) = 0;
};

}  // namespace ordex
