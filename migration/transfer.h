#pragma once

#include <map>

#include "cluster/shard_client.h"

namespace ordex {

// Carries the rows of one attempt at a move. Every call blocks, and takes a map whose move is in
// that attempt. After a failure, start another attempt: a write may still be on its way.
class Transfer {
 public:
  struct Progress {
    size_t rows = 0;
    bool is_done = false;
  };

  // Goes on from what was saved in `move`.
  Transfer(ShardClient& shards, const Move& move);

  [[nodiscard]] uint64_t attempt() const { return attempt_; }

  // Stages a page from each of a few sources. Done once all are past their start.
  [[nodiscard]] absl::StatusOr<Progress> Copy(const ClusterMap& map, uint32_t page_rows);
  // Stages whatever is left, has both sides read their rows back, and returns how many orders the
  // move now has. Fails with kDamaged if the two differ. Rows that matched before are only counted.
  [[nodiscard]] absl::StatusOr<uint64_t> ReplayAndVerify(const ClusterMap& map);
  // Turns a page of the hidden rows into markers on each of a few shards.
  [[nodiscard]] absl::StatusOr<Progress> CleanUp(const ClusterMap& map, uint32_t page_rows);

  void SaveTo(Move& move) const;

 private:
  using Place = std::pair<ShardId, IndexId>;
  struct Stream {
    int64_t read_seq = 0;
    int64_t verified_seq = 0;
    uint64_t orders = 0;
    bool is_done = false;  // With Copy(), or with CleanUp().
  };
  using Streams = std::map<Place, Stream>;

  absl::StatusOr<Progress> Advance(const ClusterMap& map, const std::vector<Place>& places,
                                   Streams& streams, MoveRead request);
  Future<absl::StatusOr<size_t>> CarryPage(const ClusterMap& map, Place place, Stream& stream,
                                           MoveRead request, Tally* tally);
  Future<absl::StatusOr<Tally>> Drain(const ClusterMap& map, Place place, Stream& stream);
  Future<absl::Status> Deliver(const ClusterMap& map, Place from, const MovePage& page);

  ShardClient& shards_;
  const uint64_t attempt_;
  const uint64_t orders_before_;
  Streams sources_;
  Streams targets_;
  Streams left_over_;
};

}  // namespace ordex
