#pragma once

#include "cluster/move_reads.h"
#include "node/shard.h"

// A shard's answers to the runner of a move. They can take seconds.
namespace ordex {

[[nodiscard]] absl::StatusOr<MoveSurvey> SurveyShard(const Shard& shard, const ClusterMap& map,
                                                     const Move& move);

// Requires: the map was read after `snapshot`.
[[nodiscard]] absl::StatusOr<MovePage> ReadMovePage(MoveViews& views, const Snapshot& snapshot,
                                                    const MoveSide& side, const MoveRead& request);

// Fails with kStaleMap unless the map's move is in that attempt.
[[nodiscard]] absl::Status CheckAttempt(const ClusterMap& map, uint64_t attempt);

}  // namespace ordex
