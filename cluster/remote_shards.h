#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "cluster/map_store.h"
#include "cluster/rpc/rpc_client.h"
#include "cluster/shard_client.h"

namespace ordex {

// A proxy's way to the shards of a cluster. It sends each call to the shard's primary, and through
// a failover follows the map to the next one. A write keeps its request id, and so applies once.
//
// A shard that stays down fails a call with kUnavailable, or a write that may have reached it with
// kUnknownOutcome. Both name the shard.
class RemoteShards final : public ShardClient {
 public:
  RemoteShards(MapStore& maps, const PeerIdentity& identity);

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

 private:
  struct Answer {
    std::string payload;
    std::string node;
  };
  // Gets the time since the first attempt if one may have been applied.
  using Encoder = std::function<std::string(std::optional<std::chrono::milliseconds>)>;

  Future<absl::StatusOr<Answer>> CallPrimary(RpcClient& client, ShardTarget target, Method method,
                                             Encoder encode);
  void AskBackupsForMap(RpcClient& client, ShardId shard, int attempt);
  RpcClient& NextReader() { return *readers_[next_reader_++ % readers_.size()]; }

  MapStore& maps_;
  const std::string request_prefix_;
  std::atomic<uint64_t> next_request_ = 0;
  std::atomic<size_t> next_reader_ = 0;
  std::vector<std::unique_ptr<RpcClient>> readers_;
  RpcClient writer_;  // Apart, so that no search waits behind a bulk.
};

}  // namespace ordex
