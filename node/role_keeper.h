#pragma once

#include <atomic>
#include <map>

#include "node/follower_link.h"
#include "node/node.h"

namespace ordex {

// Makes this node's copies play the roles that the map gives them, and asks the map for the changes
// that only a copy can know are needed:
//
//   - A backup whose primary has been silent for as long as its grant claims the shard.
//   - A primary adds followers that have caught up, removes those that fail, and hands over to the
//     copy that the controller prefers.
//
// Each change is a compare-and-swap on the shard's term, so of two that conflict only one happens.
class RoleKeeper {
 public:
  RoleKeeper(Node& node, MapStore& maps, RpcClient& peers, Copy self, std::string cluster);
  // Stops this node's primaries, and waits for their links.
  ~RoleKeeper();

  // One round, which blocks while the map is being changed. Call it often, from one thread.
  void Step();

 private:
  // What one shard asks of the map in this round.
  struct Request {
    Shard* shard;
    ShardCopies seen;
    std::shared_ptr<Primary> primary;  // Null for a claim.
    Primary::Proposal proposal;
    std::optional<ShardCopies> granted;
    bool was_released = false;
  };
  struct Watch {
    std::pair<int64_t, Copy> reign;  // The term and its primary, when last seen to change.
    LastTime::Clock::time_point since;
    LastTime::Clock::time_point sit_out_until;
    LastTime::Clock::time_point reopen_after;
    int64_t outdated_in_term = -1;
  };

  std::optional<Request> Review(Shard& shard, const ShardCopies& copies, const ClusterMap& map);
  [[nodiscard]] bool ShouldClaim(const Shard& shard, const ShardCopies& copies);
  void ClearIfUnused(Shard& shard, const ShardCopies& copies, const ClusterMap& map);
  bool Apply(Request& request, ShardCopies& copies);
  void StartLinks(Shard& shard, const std::shared_ptr<Primary>& primary, const ShardCopies& copies);
  Future<Done> StartPrimary(Shard& shard, std::shared_ptr<Primary> primary, ShardCopies copies,
                            bool is_released);
  Future<Done> SendHeartbeats();
  Future<Done> Count(Future<Done> task);

  Node& node_;
  MapStore& maps_;
  RpcClient& peers_;
  const Copy self_;
  const std::string cluster_;
  std::map<ShardId, Watch> watches_;
  std::atomic<bool> is_stopping_ = false;
  std::atomic<int> task_count_ = 0;
};

}  // namespace ordex
