#include "cluster/move_scope.h"

#include "cluster/routing.h"

namespace ordex {

bool CoversMerchant(const ClusterMap& map, const Move& move, ShardId shard,
                    std::string_view merchant) {
  switch (move.kind) {
    case MoveKind::kArchive: return move.to[SlotOf(merchant)] != 0;
    case MoveKind::kMerchant: return merchant == move.merchant;
    case MoveKind::kRebalance: {
      const size_t slot = SlotOf(merchant);
      return move.to[slot] != 0 && move.from[slot] == shard &&
             (move.is_cold || !map.placements.contains(merchant));
    }
    case MoveKind::kReindex: break;
  }
  return true;
}

ShardId DestinationOf(const ClusterMap& map, const Move& move, ShardId shard, bool is_order_index,
                      std::string_view merchant, std::string_view id) {
  if (move.kind == MoveKind::kReindex) return shard;
  if (!is_order_index) {
    const size_t slot = SlotOf(merchant.empty() ? id : merchant);
    return move.kind == MoveKind::kRebalance && move.from[slot] == shard ? move.to[slot] : 0;
  }
  if (!CoversMerchant(map, move, shard, merchant)) return 0;
  if (move.kind != MoveKind::kMerchant) return move.to[SlotOf(merchant)];
  // The shard may also have markers of orders that have had their home elsewhere for some time.
  if (PickShard(move.from, id) != shard) return 0;
  const ShardId to = PickShard(move.to, id);
  return to == shard ? 0 : to;
}

bool HasFence(const ClusterMap& map, ShardId shard, IndexId index) {
  return map.move && map.move->phase == Phase::kFenced && map.move->Takes(index) &&
         map.move->sources.contains(shard);
}

absl::Status HeldByFence() {
  return Error(Fault::kStaleMap, "a move is switching these orders to another shard");
}

}  // namespace ordex
