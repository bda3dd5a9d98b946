#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <tuple>

#include "node/move_rows.h"

namespace ordex {

// Snapshots of one shard, cut down to the rows that play some part in a move. Each segment is
// judged once, and the verdict kept while the move lasts. Thread-safe.
class MoveViews {
 public:
  enum class Part : uint8_t {
    kLeaving,
    kToReplay,  // Those, and the orders in an archive's scope that have changed since its start.
    kStaged,
    kHidden,
    kSelected,  // Like kLeaving, but with the late rows that stay after a switch.
  };

  // What readers may see of `snapshot`. Requires: `map` has the index, and was read after it.
  [[nodiscard]] std::shared_ptr<const Snapshot> Visible(std::shared_ptr<const Snapshot> snapshot,
                                                        const ClusterMap& map, ShardId shard,
                                                        IndexId index);
  [[nodiscard]] Snapshot Only(Part part, const Snapshot& snapshot, const MoveSide& side);

  // Lets go of the segments. Call it when the map has no move.
  void Forget();

 private:
  struct Verdict {
    std::weak_ptr<const Segment> segment;
    std::shared_ptr<const RowBits> bits;
  };
  struct View {
    uint64_t phase_since = 0;
    std::shared_ptr<const Snapshot> whole;
    std::shared_ptr<const Snapshot> visible;
  };

  std::shared_ptr<const RowBits> BitsOf(Part part, const LiveSegment& live, const MoveSide& side);
  RowBits Judge(Part part, const LiveSegment& live, const MoveSide& side);

  std::mutex mutex_;  // Guards the members below.
  // By the move's number, and whether it has switched.
  std::map<std::tuple<int64_t, bool, Part, const Segment*>, Verdict> verdicts_;
  std::map<IndexId, View> views_;
};

}  // namespace ordex
