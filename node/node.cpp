#include "node/node.h"

#include "node/log_replay.h"
#include "node/maintenance.h"
#include "node/shard_reads.h"

namespace ordex {

Node::Node(std::string folder, KeyValueStore& storage, MapStore& maps, NodeOptions options)
    : folder_(std::move(folder)),
      storage_(storage),
      maps_(maps),
      options_(options),
      readers_("ordex-read", CoreCount()),
      writers_("ordex-write", 2 * CoreCount() + 2) {}  // They spend much of their time in syncs.

Node::~Node() = default;

absl::StatusOr<std::unique_ptr<Node>> Node::Open(std::string folder, KeyValueStore& storage,
                                                 MapStore& maps, NodeOptions options) {
  std::unique_ptr<Node> node(new Node(std::move(folder), storage, maps, options));
  auto shards = std::make_shared<Shards>();
  const std::shared_ptr<const ClusterMap> map = maps.Current();
  for (const auto& [name, cluster] : map->clusters) {
    for (const ShardId id : cluster.shards) {
      ASSIGN_OR_RETURN((*shards)[id], node->OpenShard(id));
    }
  }
  node->shards_.Set(std::move(shards));
  const auto list_shards = [&published = node->shards_] {
    std::vector<std::shared_ptr<Shard>> list;
    const std::shared_ptr<const Shards> now = published.Get();
    for (const auto& [id, shard] : *now) list.push_back(shard);
    return list;
  };
  node->maintenance_ = std::make_unique<Maintenance>(list_shards, maps, node->options_);
  return node;
}

absl::StatusOr<std::shared_ptr<Shard>> Node::OpenShard(ShardId id) {
  auto shard = std::make_shared<Shard>();
  ASSIGN_OR_RETURN(shard->store,
                   ShardStore::Open(id, fmt::format("{}/shard-{}", folder_, id), storage_));
  RETURN_IF_ERROR(ReplayLog(*shard->store, *maps_.Current()));
  shard->writer = std::make_unique<ShardWriter>(*shard->store, maps_, writers_, options_,
                                                [this, &written = *shard] {
                                                  written.last_write.Mark();
                                                  maintenance_->Notice(written);
                                                });
  return shard;
}

absl::StatusOr<std::shared_ptr<Shard>> Node::FindShard(ShardId id) const {
  const std::shared_ptr<const Shards> shards = shards_.Get();
  const auto found = shards->find(id);
  if (found == shards->end()) return Error(Fault::kUnavailable, "shard {} is not on this node", id);
  return found->second;
}

absl::Status Node::CheckPlan(const ShardTarget& target) const {
  const std::shared_ptr<const ClusterMap> map = maps_.Current();
  if (target.map_version < map->epoch || map->FindIndex(target.index) == nullptr) {
    return Error(Fault::kStaleMap, "the cluster map changed during the request");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Snapshot>> Node::TakeSnapshot(
    Shard& shard, const ShardTarget& target) const {
  ASSIGN_OR_RETURN(const std::shared_ptr<Index> index, shard.store->FindIndex(target.index));
  std::shared_ptr<const Snapshot> snapshot =
      index != nullptr ? index->snapshot() : std::make_shared<Snapshot>();
  // Checked afterwards, so that nothing in the snapshot is of a newer epoch than the request.
  RETURN_IF_ERROR(CheckPlan(target));
  return snapshot;
}

Future<absl::StatusOr<std::vector<WriteResult>>> Node::Write(ShardTarget target,
                                                             const WriteRequest& request) {
  CO_ASSIGN_OR_RETURN(const std::shared_ptr<Shard> shard, FindShard(target.shard));
  CO_RETURN_IF_ERROR(CheckPlan(target));
  co_return co_await shard->writer->Submit(target.index, request);
}

Future<absl::StatusOr<std::vector<StoredOrder>>> Node::Get(ShardTarget target,
                                                           const GetRequest& request) {
  CO_ASSIGN_OR_RETURN(const std::shared_ptr<Shard> shard, FindShard(target.shard));
  CO_ASSIGN_OR_RETURN(auto snapshot, TakeSnapshot(*shard, target));
  auto orders = GetFromSnapshot(std::move(snapshot), request, readers_);
  co_return co_await orders;
}

Future<absl::StatusOr<ShardHits>> Node::Search(ShardTarget target, const SearchRequest& request) {
  CO_ASSIGN_OR_RETURN(const std::shared_ptr<Shard> shard, FindShard(target.shard));
  CO_ASSIGN_OR_RETURN(auto snapshot, TakeSnapshot(*shard, target));
  shard->last_search.Mark();
  auto hits = SearchSnapshot(std::move(snapshot), request, readers_);
  co_return co_await hits;
}

Future<absl::Status> Node::Flush(ShardTarget target) {
  CO_ASSIGN_OR_RETURN(const std::shared_ptr<Shard> shard, FindShard(target.shard));
  co_await ResumeOn(writers_);
  CO_RETURN_IF_ERROR(shard->store->Flush());
  co_return storage_.Compact();
}

absl::Status Node::FlushAll() {
  const std::shared_ptr<const Shards> shards = shards_.Get();
  for (const auto& [id, shard] : *shards) RETURN_IF_ERROR(shard->store->Flush());
  return storage_.Compact();
}

}  // namespace ordex
