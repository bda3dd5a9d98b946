#include "node/role_keeper.h"

#include <thread>

#include "base/log.h"
#include "cluster/placement.h"
#include "node/takeover.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;
using Clock = LastTime::Clock;

constexpr auto kHeartbeatInterval = 250ms;
// How long a copy that could not serve leaves the shard to the others.
constexpr auto kSitOut = 3 * kGrant;

}  // namespace

RoleKeeper::RoleKeeper(Node& node, MapStore& maps, RpcClient& peers, Copy self, std::string cluster)
    : node_(node),
      maps_(maps),
      peers_(peers),
      self_(std::move(self)),
      cluster_(std::move(cluster)) {
  Count(SendHeartbeats()).Detach();
}

RoleKeeper::~RoleKeeper() {
  is_stopping_ = true;
  for (Shard* shard : node_.shards()) {
    if (const auto primary = shard->primary.Get(); primary != nullptr && !primary->Retire())
      primary->Stop();
  }
  while (task_count_ > 0) std::this_thread::sleep_for(5ms);
}

Future<Done> RoleKeeper::Count(Future<Done> task) {
  ++task_count_;
  co_await task;
  --task_count_;
  co_return Done{};
}

// Not part of Step(), since serving must go on while that waits for etcd.
Future<Done> RoleKeeper::SendHeartbeats() {
  co_await ResumeOn(peers_.loop());
  while (!is_stopping_) {
    for (Shard* shard : node_.shards()) {
      if (const auto primary = shard->primary.Get()) primary->WakeFollowers();
    }
    co_await peers_.loop().Sleep(kHeartbeatInterval);
  }
  co_return Done{};
}

void RoleKeeper::Step() {
  const std::shared_ptr<const ClusterMap> map = maps_.Current();
  const auto cluster = map->clusters.find(cluster_);
  if (cluster == map->clusters.end()) return;
  std::vector<Request> requests;
  for (const ShardId id : cluster->second.shards) {
    if (Clock::now() < watches_[id].reopen_after) continue;
    const absl::StatusOr<Shard*> shard = node_.OpenShard(id);
    if (!shard.ok()) {
      Log(Severity::kError, "shard {}: {}", id, MessageOf(shard.status()));
      watches_[id].reopen_after = Clock::now() + 1min;
    } else if (const auto copies = map->copies.find(id); copies != map->copies.end()) {
      if (auto request = Review(**shard, copies->second, *map))
        requests.push_back(*std::move(request));
    }
  }
  if (requests.empty()) return;

  const absl::Status stored = maps_.Update([&](ClusterMap& next) {
    bool changed = false;
    for (Request& request : requests)
      changed |= Apply(request, next.copies[request.shard->store->id()]);
    return changed ? absl::OkStatus() : Error(Fault::kConflict, "another node was first");
  });
  for (const Request& request : requests) {
    if (!stored.ok() || !request.granted) continue;
    const ShardId id = request.shard->store->id();
    if (request.primary != nullptr) {
      request.primary->Confirm(request.proposal);
      for (const Copy& copy : request.proposal.add)
        Log(Severity::kInfo, "shard {}: {} is in sync", id, copy.node);
      for (const Copy& copy : request.proposal.remove)
        Log(Severity::kInfo, "shard {}: {} has left the in-sync set", id, copy.node);
      continue;
    }
    Log(Severity::kInfo, "shard {}: taking over as the primary, in term {}", id,
        request.granted->term);
    const auto primary = std::make_shared<Primary>(*request.granted, self_);
    request.shard->primary.Set(primary);
    Count(StartPrimary(*request.shard, primary, *request.granted, request.was_released)).Detach();
  }
}

std::optional<RoleKeeper::Request> RoleKeeper::Review(Shard& shard, const ShardCopies& copies,
                                                      const ClusterMap& map) {
  Watch& watch = watches_[shard.store->id()];
  if (const std::pair reign(copies.term, copies.primary);
      std::exchange(watch.reign, reign) != reign)
    watch.since = Clock::now();

  if (const std::shared_ptr<Primary> primary = shard.primary.Get()) {
    const bool is_current = copies.term == primary->term() && copies.primary == self_;
    if (!is_current || (copies.in_sync.size() > 1 && !shard.store->health().ok())) primary->Stop();
    if (!primary->is_stopped()) {
      StartLinks(shard, primary, copies);
      Primary::Proposal proposal = primary->Propose(copies);
      if (proposal.empty()) return std::nullopt;
      return Request{&shard, copies, primary, std::move(proposal)};
    }
    shard.primary.Set(nullptr);
    if (primary->is_outdated) watch.outdated_in_term = copies.term;
    if (is_current)
      watch.sit_out_until = Clock::now() + (copies.in_sync.size() > 1 ? kSitOut : kGrant);
  }
  if (ShouldClaim(shard, copies)) return Request{&shard, copies};
  ClearIfUnused(shard, copies, map);
  return std::nullopt;
}

bool RoleKeeper::ShouldClaim(const Shard& shard, const ShardCopies& copies) {
  const Watch& watch = watches_[shard.store->id()];
  if (!copies.IsInSync(self_) || Clock::now() < watch.sit_out_until ||
      watch.outdated_in_term == copies.term)
    return false;
  if (copies.in_sync.size() > 1 && !shard.store->health().ok()) return false;
  if (copies.primary == self_) return true;
  return shard.messages_in_progress == 0 && !shard.last_heard.IsWithin(kGrant) &&
         Clock::now() - watch.since > kGrant;
}

// A copy is given up only when the shard has all its copies elsewhere, or when it is damaged and a
// primary is there to rebuild it.
void RoleKeeper::ClearIfUnused(Shard& shard, const ShardCopies& copies, const ClusterMap& map) {
  if (copies.IsInSync(self_) || shard.messages_in_progress > 0) return;
  const bool is_surplus = !copies.IsWanted(self_) && copies.HasAllWanted() &&
                          copies.in_sync.size() >= CopiesWanted(map, cluster_) &&
                          !shard.last_heard.IsWithin(kSitOut) && shard.store->committed().seq > 0;
  if (!is_surplus && (!shard.last_heard.IsWithin(kGrant) || shard.store->health().ok())) return;
  const AsyncMutex::Guard turn = shard.turn.Lock().Get();
  const absl::Status cleared = shard.store->Clear();
  if (cleared.ok()) shard.uncommitted.reset();
  Log(cleared.ok() ? Severity::kInfo : Severity::kError, "shard {}: {}", shard.store->id(),
      cleared.ok() ? "removed this node's copy" : MessageOf(cleared));
}

bool RoleKeeper::Apply(Request& request, ShardCopies& copies) {
  request.granted.reset();
  if (copies.term != request.seen.term || copies.primary != request.seen.primary) return false;
  if (request.primary == nullptr) {
    if (!ShouldClaim(*request.shard, copies)) return false;
    request.was_released = std::exchange(copies.released, false) && copies.primary == self_;
    if (copies.primary != self_) std::erase(copies.in_sync, std::exchange(copies.primary, self_));
    ++copies.term;
  } else {
    for (const Copy& copy : request.proposal.remove) std::erase(copies.in_sync, copy);
    for (const Copy& copy : request.proposal.add) {
      if (copies.IsWanted(copy) && !copies.IsInSync(copy)) copies.in_sync.push_back(copy);
    }
    // Retiring only now, when etcd has just answered, keeps an outage of it from stopping the
    // shard.
    if (request.proposal.successor && request.primary->Retire()) {
      copies.primary = *request.proposal.successor;
      copies.released = true;
      ++copies.term;
    }
  }
  request.granted = copies;
  return true;
}

void RoleKeeper::StartLinks(Shard& shard, const std::shared_ptr<Primary>& primary,
                            const ShardCopies& copies) {
  for (std::shared_ptr<Primary::Follower>& follower : primary->Follow(copies)) {
    Count(RunFollowerLink({maps_, peers_, node_.readers()}, shard, primary, std::move(follower)))
        .Detach();
  }
}

Future<Done> RoleKeeper::StartPrimary(Shard& shard, std::shared_ptr<Primary> primary,
                                      ShardCopies copies, bool is_released) {
  co_await ResumeOn(node_.writers());
  Future<absl::Status> taken = TakeOver(shard, primary, is_released, maps_);
  StartLinks(shard, primary, copies);
  const absl::Status status = co_await taken;
  if (!status.ok()) Log(Severity::kError, "shard {}: {}", shard.store->id(), MessageOf(status));
  co_return Done{};
}

}  // namespace ordex
