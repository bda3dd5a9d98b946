#include "migration/move_plan.h"

#include <set>

#include "base/text.h"
#include "cluster/map_edits.h"
#include "cluster/move_scope.h"
#include "cluster/placement.h"
#include "cluster/routing.h"
#include "index/schema/definition.h"
#include "index/schema/schema.h"

namespace ordex {
namespace {

using Moves = std::vector<Move>;

void ListShards(const ClusterMap& map, Move& move) {
  std::set<ShardId> sources;
  std::set<ShardId> targets(move.to.begin(), move.to.end());
  if (move.kind == MoveKind::kMerchant) {
    sources.insert(move.from.begin(), move.from.end());
  } else if (move.kind == MoveKind::kReindex) {
    for (ShardId shard = 1; shard < map.next_shard_id; ++shard) sources.insert(shard);
    targets = sources;
  } else {
    for (size_t slot = 0; slot < kSlotCount; ++slot) {
      if (move.to[slot] != 0) sources.insert(move.from[slot]);
    }
  }
  for (const auto& [merchant, shards] : map.placements) {
    if (move.kind == MoveKind::kArchive && move.to[SlotOf(merchant)] != 0)
      sources.insert(shards.begin(), shards.end());
  }
  move.sources.clear();
  for (const ShardId shard : sources) move.sources[shard];
  move.targets.assign(targets.upper_bound(0), targets.end());
}

absl::StatusOr<Moves> PlanArchive(const ClusterMap& map, const MigrationRequest& request,
                                  uint32_t next_slot) {
  if (map.cold_slots.empty())
    return Error(Fault::kConflict,
                 "there is no cold cluster; add one with `ordex admin cluster add NAME --tier cold "
                 "--shards N`");
  const IndexEntry* index = map.FindIndex(request.subject);
  if (index == nullptr)
    return request.subject == kOrdersIndex ? absl::StatusOr<Moves>(Moves())
                                           : NoSuchIndex(request.subject);
  if (!index->schema->is_order_index())
    return BadArgument("{} is not an order index, so it has no creation times to archive by",
                       Quoted(request.subject));
  const Field* status = index->schema->Find(kStatusField);
  if (!request.statuses.empty() && (status == nullptr || status->type != FieldType::kKeyword))
    return AboutField("status", BadArgument("the index has no keyword field of that name"));
  Move move{.kind = MoveKind::kArchive,
            .index = index->id,
            .from = map.hot_slots,
            .to = map.cold_slots,
            .before = request.before,
            .statuses = request.statuses};
  std::fill_n(move.to.begin(), next_slot, 0);
  return Moves{std::move(move)};
}

absl::StatusOr<Moves> PlanMerchant(const ClusterMap& map, const MigrationRequest& request) {
  const auto found = map.clusters.find(request.cluster);
  if (found == map.clusters.end())
    return AboutField("to", BadArgument("there is no cluster {}", Quoted(request.cluster)));
  const Cluster& cluster = found->second;
  if (cluster.tier == Tier::kCold)
    return AboutField("to", BadArgument("a cold cluster takes no new orders"));
  const size_t count = cluster.shards.size();
  if (request.spread > count)
    return AboutField("spread", BadArgument("the cluster has only {} shards", count));
  const size_t usual = cluster.tier == Tier::kDedicated ? count : 1;
  const size_t spread = request.spread != 0 ? request.spread : usual;

  const std::span<const ShardId> from = ShardsOfMerchant(map, request.subject);
  const size_t slot = SlotOf(request.subject);
  Move move{
      .kind = MoveKind::kMerchant, .merchant = request.subject, .from = {from.begin(), from.end()}};
  move.follows_slot =
      spread == 1 && std::ranges::binary_search(cluster.shards, map.hot_slots[slot]);
  move.to = move.follows_slot ? std::vector{map.hot_slots[slot]}
                              : SpreadOver(cluster, move.merchant, spread);
  if (move.to == move.from && move.follows_slot != map.placements.contains(move.merchant))
    return Moves();
  return Moves{std::move(move)};
}

Moves PlanRebalance(const ClusterMap& map) {
  Moves moves;
  for (const Tier tier : {Tier::kHot, Tier::kCold}) {
    Move move{.kind = MoveKind::kRebalance,
              .from = tier == Tier::kCold ? map.cold_slots : map.hot_slots,
              .to = EvenOutSlots(map, tier),
              .is_cold = tier == Tier::kCold};
    if (!move.to.empty()) moves.push_back(std::move(move));
  }
  return moves;
}

absl::StatusOr<Moves> PlanReindex(const ClusterMap& map, const MigrationRequest& request) {
  const IndexEntry* index = map.FindIndex(request.subject);
  if (index == nullptr) return NoSuchIndex(request.subject);
  JsonDocument json;
  ASSIGN_OR_RETURN(const Json* definition, json.ParseObject(request.definition));
  ASSIGN_OR_RETURN(Mapping mapping, ParseRedefinition(index->schema->mapping(), *definition));
  IndexEntry rebuilt;
  ASSIGN_OR_RETURN(rebuilt.schema, Schema::Compile(std::move(mapping)));
  return Moves{{.kind = MoveKind::kReindex, .index = index->id, .rebuilt = std::move(rebuilt)}};
}

absl::StatusOr<Moves> PlanKind(const ClusterMap& map, const MigrationRequest& request,
                               uint32_t next_slot) {
  switch (request.kind) {
    case MoveKind::kArchive: return PlanArchive(map, request, next_slot);
    case MoveKind::kMerchant: return PlanMerchant(map, request);
    case MoveKind::kRebalance: return PlanRebalance(map);
    case MoveKind::kReindex: break;
  }
  return PlanReindex(map, request);
}

}  // namespace

absl::StatusOr<Moves> PlanMoves(const ClusterMap& map, const MigrationRequest& request,
                                uint32_t next_slot) {
  if (map.hot_slots.empty()) return Error(Fault::kUnavailable, "there is no hot cluster yet");
  if (next_slot == kSlotCount) return Moves();
  ASSIGN_OR_RETURN(Moves moves, PlanKind(map, request, next_slot));
  for (Move& move : moves) ListShards(map, move);
  return moves;
}

void KeepFirstSlots(const ClusterMap& map, std::span<const uint64_t> orders_by_slot,
                    uint64_t max_orders, Move& move) {
  if (move.kind != MoveKind::kArchive && move.kind != MoveKind::kRebalance) return;
  uint64_t orders = 0;
  for (size_t slot = 0; slot < kSlotCount; ++slot) {
    if (orders >= max_orders) move.to[slot] = 0;
    if (move.to[slot] != 0) orders += orders_by_slot[slot];
  }
  ListShards(map, move);
}

uint32_t SlotAfter(const Move& move) {
  if (move.kind == MoveKind::kRebalance) return 0;  // Its slots show in the map what is left.
  uint32_t slot = kSlotCount;
  while (move.kind == MoveKind::kArchive && move.to[slot - 1] == 0) --slot;
  return slot;
}

}  // namespace ordex
