#include "node/node.h"

#include "node/backup.h"
#include "node/log_apply.h"
#include "node/maintenance.h"
#include "node/shard_reads.h"
#include "node/shard_writer.h"
#include "node/takeover.h"

namespace ordex {

struct Node::Slot {
  Shard shard;
  std::optional<ShardWriter> writer;
};

Node::Node(Mode mode, std::string folder, KeyValueStore& storage, MapStore& maps,
           NodeOptions options)
    : mode_(mode),
      folder_(std::move(folder)),
      storage_(storage),
      maps_(maps),
      options_(options),
      readers_("ordex-read", CoreCount()),
      writers_("ordex-write", (2 * CoreCount()) + 2) {  // They spend much of their time in syncs.
  slots_.Set(std::make_shared<Slots>());
  maintenance_ = std::make_unique<Maintenance>([this] { return shards(); }, maps, options_);
}

Node::~Node() = default;

absl::StatusOr<Shard*> Node::OpenShard(ShardId id) {
  const std::lock_guard lock(open_mutex_);
  const std::shared_ptr<const Slots> known = slots_.Get();
  if (const auto found = known->find(id); found != known->end()) return &found->second->shard;

  auto slot = std::make_shared<Slot>();
  Shard& shard = slot->shard;
  ASSIGN_OR_RETURN(shard.store,
                   ShardStore::Open(id, fmt::format("{}/shard-{}", folder_, id), storage_));
  RETURN_IF_ERROR(ReplayLog(shard, *maps_.Current()));
  shard.last_heard.Mark();
  slot->writer.emplace(shard, maps_, writers_, options_,
                       [this, &shard] { maintenance_->Notice(shard); });
  if (mode_ == Mode::kAlone) {
    shard.primary.Set(std::make_shared<Primary>(ShardCopies{.term = 1}, Copy()));
    RETURN_IF_ERROR(TakeOver(shard, shard.primary.Get(), true, maps_)
                        .Get());  // With no followers it never waits.
  }
  auto slots = std::make_shared<Slots>(*known);
  (*slots)[id] = std::move(slot);
  slots_.Set(std::move(slots));
  return &shard;
}

std::vector<Shard*> Node::shards() const {
  std::vector<Shard*> list;
  const std::shared_ptr<const Slots> slots = slots_.Get();
  for (const auto& [id, slot] : *slots) list.push_back(&slot->shard);
  return list;
}

absl::StatusOr<Node::Slot*> Node::FindSlot(const ShardTarget& target) {
  const std::shared_ptr<const Slots> slots = slots_.Get();
  if (const auto found = slots->find(target.shard); found != slots->end())
    return found->second.get();
  if (mode_ == Mode::kInCluster) return NotServing(target.shard);
  RETURN_IF_ERROR(OpenShard(target.shard).status());  // Its cluster has just been added.
  return FindSlot(target);
}

absl::StatusOr<Node::Slot*> Node::FindServing(const ShardTarget& target) {
  if (maps_.Current()->version < target.map_version)
    return Error(Fault::kNotReady, "the node has not seen the latest map");
  ASSIGN_OR_RETURN(Slot * slot, FindSlot(target));
  // Whatever is read after this moment is at least as new as what the lease covered.
  const std::shared_ptr<Primary> primary = slot->shard.primary.Get();
  if (primary == nullptr || !primary->CanServe()) return NotServing(target.shard);
  return slot;
}

absl::StatusOr<std::shared_ptr<const Snapshot>> Node::TakeSnapshot(const Shard& shard,
                                                                   const ShardTarget& target,
                                                                   bool is_query) const {
  ASSIGN_OR_RETURN(const std::shared_ptr<Index> index, shard.store->FindIndex(target.index));
  std::shared_ptr<const Snapshot> snapshot =
      index != nullptr ? index->snapshot() : std::make_shared<Snapshot>();
  // Checked afterwards, so that nothing in the snapshot is newer than the request's plan.
  RETURN_IF_ERROR(CheckPlan(target, *maps_.Current(), is_query));
  return snapshot;
}

Future<absl::StatusOr<std::vector<WriteResult>>> Node::Write(ShardTarget target,
                                                             const WriteRequest& request) {
  return Write(target, request, {});
}

Future<absl::StatusOr<std::vector<WriteResult>>> Node::Write(const ShardTarget& target,
                                                             const WriteRequest& request,
                                                             WriteTicket ticket) {
  const absl::StatusOr<Slot*> slot = FindServing(target);
  if (!slot.ok()) return Future<ShardWriter::Results>::Ready(slot.status());
  return (*slot)->writer->Submit(target, request, std::move(ticket));
}

Future<absl::StatusOr<std::vector<StoredOrder>>> Node::Get(ShardTarget target,
                                                           const GetRequest& request) {
  CO_ASSIGN_OR_RETURN(const Slot* slot, FindServing(target));
  CO_ASSIGN_OR_RETURN(auto snapshot, TakeSnapshot(slot->shard, target, false));
  auto orders = GetFromSnapshot(std::move(snapshot), request, readers_);
  co_return co_await orders;
}

Future<absl::StatusOr<ShardHits>> Node::Search(ShardTarget target, const SearchRequest& request,
                                               Span /*page*/) {
  CO_ASSIGN_OR_RETURN(Slot * slot, FindServing(target));
  CO_ASSIGN_OR_RETURN(auto snapshot, TakeSnapshot(slot->shard, target, true));
  slot->shard.last_search.Mark();
  auto hits = SearchSnapshot(std::move(snapshot), request, readers_, target.abandoned);
  co_return co_await hits;
}

Future<absl::StatusOr<ShardFacts>> Node::Describe(ShardTarget target,
                                                  const DescribeRequest& request) {
  ShardFacts facts;
  if (target.shard == 0) co_return facts;
  co_await ResumeOn(readers_);
  CO_ASSIGN_OR_RETURN(Slot * slot, request.node.empty() ? FindServing(target) : FindSlot(target));
  Shard& shard = slot->shard;
  CO_RETURN_IF_ERROR(shard.store->health());
  AsyncMutex::Guard turn;
  if (!request.merchant.empty()) {
    turn = co_await shard.turn.Lock();
    CO_RETURN_IF_ERROR(
        FindServing(target).status());  // A write may have been left in doubt meanwhile.
  }
  facts.seq = shard.store->committed().seq;
  for (const auto& [id, index] : shard.store->indexes()) {
    if (maps_.Current()->FindIndex(id) == nullptr) continue;
    const std::shared_ptr<const Snapshot> snapshot = index->snapshot();
    facts.orders += snapshot->CountOrders();
    facts.has_merchant |= !request.merchant.empty() && HasMerchant(*snapshot, request.merchant);
    if (request.with_digest) facts.digest += DigestOf(*snapshot) * ((2 * id) + 1);
  }
  co_return facts;
}

Future<absl::Status> Node::Flush(ShardTarget target) {
  CO_ASSIGN_OR_RETURN(const Slot* slot, FindServing(target));
  co_await ResumeOn(writers_);
  CO_RETURN_IF_ERROR(slot->shard.store->Flush());
  co_return storage_.Compact();
}

Future<absl::StatusOr<ReplicationReply>> Node::Replicate(ShardTarget target, Replication message) {
  if (maps_.Current()->version < target.map_version)
    co_return Error(Fault::kStaleMap, "it has not seen the latest map");
  CO_ASSIGN_OR_RETURN(Slot * slot, FindSlot(target));
  auto received = ReceiveReplication(slot->shard, std::move(message), maps_, options_, writers_);
  const absl::StatusOr<ReplicationReply> reply = co_await received;
  maintenance_->Notice(slot->shard);
  co_return reply;
}

absl::Status Node::FlushAll() {
  for (const Shard* shard : shards()) RETURN_IF_ERROR(shard->store->Flush());
  return storage_.Compact();
}

}  // namespace ordex
