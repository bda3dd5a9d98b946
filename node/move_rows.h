#pragma once

#include <vector>

#include "cluster/cluster_map.h"
#include "index/store/snapshot.h"

// What a move means for the rows of one shard.
//
// Both sides of a move keep its rows in their ordinary index, and the map alone says which side
// shows them: the target hides what was staged until the switch, and the source hides what has left
// from then on. So the switch writes to no shard, and any copy that takes over sees it the same.
namespace ordex {

// One index of one shard, under one version of the map.
struct MoveSide {
  const ClusterMap& map;
  const Move& move;
  ShardId shard;
  const IndexEntry& index;

  [[nodiscard]] bool is_source() const {
    return move.Takes(index.id) && move.sources.contains(shard);
  }
  [[nodiscard]] bool has_switched() const { return move.phase == Phase::kReleasing; }
  [[nodiscard]] bool may_hide() const {
    return has_switched() ? is_source() : std::ranges::binary_search(move.targets, shard);
  }
  // Rows above this were written after the switch, and so stay. Requires: is_source().
  [[nodiscard]] int64_t last_leaving_seq() const;
};

// Judges the rows of one segment on a source. Quickest when asked about rows in order.
class LeavingRows {
 public:
  LeavingRows(const MoveSide& side, const Segment& segment);

  // Whether its key is in the move's scope.
  [[nodiscard]] bool Covers(uint32_t row);
  // Whether the move takes it, if it was written before the switch.
  [[nodiscard]] bool Selects(uint32_t row) { return Covers(row) && Matches(row); }

 private:
  [[nodiscard]] bool Matches(uint32_t row) const;

  const MoveSide& side_;
  const Segment& segment_;
  const bool is_order_index_;
  const Column& merchants_;
  const Column* times_;
  const Column* statuses_ = nullptr;
  std::vector<uint64_t> status_codes_;
  uint64_t last_merchant_ = UINT64_MAX;
  bool covers_last_merchant_ = false;
};

// Whether the row must be taken for a marker. The slow twin of MoveViews::Visible().
[[nodiscard]] bool IsHiddenByMove(const ClusterMap& map, ShardId shard, IndexId index, RowRef row);

}  // namespace ordex
