#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/store/snapshot.h"

namespace ordex {

// How far a reader of changes has got on one shard.
struct FeedPosition {
  int64_t seq = 0;
  // A move was staging rows when the reader came by. They take seqs but stay hidden, so once that
  // move is no longer hiding them the reader goes back to `rewind_seq`.
  int64_t move = 0;
  int64_t rewind_seq = 0;
};

struct ChangesRequest {
  std::optional<std::vector<std::string>> merchants;  // Sorted. Nothing means all.
  FeedPosition after;
  uint32_t limit = 0;
};

struct ChangesPage {
  std::vector<StoredOrder> changes;  // Orders and tombstones, in order of seq.
  FeedPosition next;
  bool has_more = false;
};

}  // namespace ordex
