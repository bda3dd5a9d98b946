#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "base/key_value_store.h"
#include "base/published.h"
#include "base/thread_pool.h"
#include "cluster/map_store.h"
#include "cluster/shard_client.h"
#include "node/node_options.h"

namespace ordex {

class Maintenance;
class ResultCache;
struct Replication;
struct ReplicationReply;
struct Shard;

// The shards of one data folder, and the threads that work for them. In `ordex serve` the proxy
// calls it directly. A shard answers only while it is the primary; otherwise kNotReady.
class Node final : public ShardClient {
 public:
  enum class Mode : uint8_t {
    kAlone,     // The only copy of every shard, and so their primary from the start.
    kInCluster  // A RoleKeeper opens the shards and gives them their roles.
  };

  // `storage` and `maps` must outlive the node.
  Node(Mode mode, std::string folder, KeyValueStore& storage, MapStore& maps, NodeOptions options);
  // Requires: no call is pending.
  ~Node() override;

  Future<absl::StatusOr<std::vector<WriteResult>>> Write(ShardTarget target,
                                                         const WriteRequest& request) override;
  Future<absl::StatusOr<std::vector<StoredOrder>>> Get(ShardTarget target,
                                                       const GetRequest& request) override;
  Future<absl::StatusOr<ShardHits>> Search(ShardTarget target, const SearchRequest& request,
                                           Span page) override;
  Future<absl::StatusOr<ShardFacts>> Describe(ShardTarget target,
                                              const DescribeRequest& request) override;
  Future<absl::StatusOr<ChangesPage>> ReadChanges(ShardTarget target,
                                                  const ChangesRequest& request) override;
  Future<absl::Status> Flush(ShardTarget target) override;
  Future<absl::StatusOr<std::vector<Pin>>> HandlePin(ShardTarget target,
                                                     const PinRequest& request) override;
  Future<absl::StatusOr<SegmentPage>> ReadSegments(ShardTarget target,
                                                   SegmentRead request) override;
  Future<absl::StatusOr<MoveSurvey>> SurveyMove(ShardTarget target, const Move& move) override;
  Future<absl::StatusOr<MovePage>> ReadMove(ShardTarget target, MoveRead request) override;

  Future<absl::StatusOr<std::vector<WriteResult>>> Write(const ShardTarget& target,
                                                         const WriteRequest& request,
                                                         WriteTicket ticket);
  Future<absl::StatusOr<ReplicationReply>> Replicate(ShardTarget target, Replication message);

  // Opens the shard and replays its log, unless it is open. It then lives as long as the node.
  [[nodiscard]] absl::StatusOr<Shard*> OpenShard(ShardId id);
  [[nodiscard]] std::vector<Shard*> shards() const;
  [[nodiscard]] Executor& readers() { return readers_.QueueOf({}); }
  [[nodiscard]] Executor& writers() { return writers_; }

  // Flushes every shard, so that the next start has no log to replay.
  [[nodiscard]] absl::Status FlushAll();

 private:
  struct Slot;
  using Slots = std::map<ShardId, std::shared_ptr<Slot>>;

  [[nodiscard]] absl::StatusOr<Slot*> FindSlot(const ShardTarget& target);
  [[nodiscard]] absl::StatusOr<Slot*> FindServing(const ShardTarget& target);
  // A snapshot with all its rows, and the map by which to read it.
  struct Reading {
    std::shared_ptr<const Snapshot> snapshot;
    std::shared_ptr<const ClusterMap> map;
    bool hides_rows = false;
  };
  [[nodiscard]] absl::StatusOr<Reading> BeginReading(const Shard& shard, const ShardTarget& target,
                                                     bool is_query) const;

  // The same without the rows that a move hides. Fails while a fence holds any of the merchants.
  [[nodiscard]] absl::StatusOr<Reading> BeginSearching(
      const ShardTarget& target, const std::optional<std::vector<std::string>>& merchants,
      bool is_query);

  Future<absl::StatusOr<ShardHits>> Report(ShardTarget target, const SearchRequest& request);

  const Mode mode_;
  const std::string folder_;
  KeyValueStore& storage_;
  MapStore& maps_;
  const NodeOptions options_;
  std::mutex open_mutex_;  // Held for a whole OpenShard().
  Published<const Slots> slots_;
  std::unique_ptr<ResultCache> cache_;
  std::unique_ptr<Maintenance> maintenance_;
  FairPool readers_;
  ThreadPool movers_;  // Apart, as its jobs are long.
  ThreadPool writers_;
};

}  // namespace ordex
