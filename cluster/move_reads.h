#pragma once

#include <optional>
#include <vector>

#include "cluster/index_entry.h"
#include "index/store/snapshot.h"

// What the runner of a move asks of shards, besides its writes.
namespace ordex {

struct MoveSurvey {
  int64_t seq = 0;  // The shard had committed this much before it looked.
  std::vector<uint64_t> orders_by_slot = std::vector<uint64_t>(kSlotCount);
  uint64_t bytes = 0;  // Their share of the shard's segments.
};

// Sums up some rows, whatever their order, their seqs and the shards that they are spread over.
struct Tally {
  uint64_t count = 0;  // Of the orders among them.
  uint64_t digest = 0;

  bool operator==(const Tally&) const = default;
  void Add(const Tally& other) {
    count += other.count;
    digest += other.digest;
  }
};

struct MoveRead {
  enum class Rows : uint8_t {
    kLeaving,   // On a source: what the move takes.
    kStaged,    // On a target: what has arrived.
    kLeftOver,  // After the switch or in an undo: the rows to be marked.
  };
  Rows rows = Rows::kLeaving;
  uint64_t attempt = 0;
  int64_t after_seq = 0;
  uint32_t limit = 0;
  // Asks the last page to count all the orders, and to digest the rows above this seq.
  std::optional<int64_t> tally_after;
};

struct MovePage {
  struct Parcel {
    ShardId to = 0;
    std::string bytes;
    uint64_t hash = 0;
  };

  std::vector<Parcel> parcels;
  uint32_t parcel_rows = 0;
  uint32_t parcel_orders = 0;
  // The keys of the rows that are left over. Or else those of the orders that have changed since
  // Move::Source::start_seq and that an archive now leaves behind, in case they were staged.
  std::vector<StoredOrder> to_mark;
  int64_t end_seq = 0;  // Where the next page starts.
  bool is_last = false;
  Tally tally;
  uint64_t map_version = 0;  // Its mappings have every field that the rows were indexed with.
};

}  // namespace ordex
