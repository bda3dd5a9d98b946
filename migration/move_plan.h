#pragma once

#include <span>
#include <vector>

#include "cluster/cluster_map.h"

// Turns what an operator asked for into moves. These are decisions over values, with no I/O.
namespace ordex {

// What is left of the request under this map, in moves of any size: none if it is carried out, and
// two if a rebalance has both tiers to even out. `next_slot` is Migration::next_slot.
[[nodiscard]] absl::StatusOr<std::vector<Move>> PlanMoves(const ClusterMap& map,
                                                          const MigrationRequest& request,
                                                          uint32_t next_slot);

// Cuts a move of many slots down to the first few, of about `max_orders` in all. A slot is never
// split, and neither is a merchant's move or a reindex, whose orders must all switch together.
void KeepFirstSlots(const ClusterMap& map, std::span<const uint64_t> orders_by_slot,
                    uint64_t max_orders, Move& move);

// Migration::next_slot once the move has switched.
[[nodiscard]] uint32_t SlotAfter(const Move& move);

}  // namespace ordex
