#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/key_value_store.h"
#include "base/published.h"
#include "base/thread_pool.h"
#include "cluster/map_store.h"
#include "cluster/shard_client.h"
#include "node/node_options.h"

namespace ordex {

class Maintenance;
struct Shard;

// The shards of one data folder, and the threads that work for them. In `ordex serve` the proxy
// calls it directly.
class Node final : public ShardClient {
 public:
  // Opens every shard of the map and replays its log. `storage` and `maps` must outlive the node.
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<Node>> Open(std::string folder,
                                                                  KeyValueStore& storage,
                                                                  MapStore& maps,
                                                                  NodeOptions options);
  // Requires: no call is pending.
  ~Node() override;

  Future<absl::StatusOr<std::vector<WriteResult>>> Write(ShardTarget target,
                                                         const WriteRequest& request) override;
  Future<absl::StatusOr<std::vector<StoredOrder>>> Get(ShardTarget target,
                                                       const GetRequest& request) override;
  Future<absl::StatusOr<ShardHits>> Search(ShardTarget target,
                                           const SearchRequest& request) override;
  Future<absl::Status> Flush(ShardTarget target) override;

  // Flushes every shard, so that the next start has no log to replay.
  [[nodiscard]] absl::Status FlushAll();

 private:
  using Shards = std::map<ShardId, std::shared_ptr<Shard>>;

  Node(std::string folder, KeyValueStore& storage, MapStore& maps, NodeOptions options);
  absl::StatusOr<std::shared_ptr<Shard>> OpenShard(ShardId id);
  [[nodiscard]] absl::StatusOr<std::shared_ptr<Shard>> FindShard(ShardId id) const;
  [[nodiscard]] absl::Status CheckPlan(const ShardTarget& target) const;
  [[nodiscard]] absl::StatusOr<std::shared_ptr<const Snapshot>> TakeSnapshot(
      Shard& shard, const ShardTarget& target) const;

  const std::string folder_;
  KeyValueStore& storage_;
  MapStore& maps_;
  const NodeOptions options_;
  Published<Shards> shards_;
  std::unique_ptr<Maintenance> maintenance_;
  ThreadPool readers_;
  ThreadPool writers_;
};

}  // namespace ordex
