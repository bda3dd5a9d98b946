#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "cluster/index_entry.h"

namespace ordex {

using PinId = uint64_t;  // Random, and never 0.

// A view of some indexes as they were at one moment, behind a scroll or a point in time. Each of
// its shards keeps its own snapshots, in memory, and the first also keeps `note` and `cursor`. So
// any proxy can go on with it, and it outlives a move, but not the loss of a primary.
struct Pin {
  PinId id = 0;
  std::string owner;  // A key's id. Empty for the admin, who also reaches the pins of others.
  bool is_scroll = false;
  int64_t opened_at = 0;
  int64_t keep_alive_millis = 0;
  std::vector<ShardId> shards;
  std::vector<IndexId> indexes;
  std::string note;    // What the proxy needs to remember,
  std::string cursor;  // and the part of that which changes.
};

struct PinRequest {
  enum class Action : uint8_t {
    kOpen,
    kTouch,       // Starts its keep-alive again, and may make that longer.
    kMoveCursor,  // Fails with kStaleMap if it is no longer at `old_cursor`.
    kClose,
    kList,  // The owner's pins of which this is the first shard, without their notes.
  };

  Action action = Action::kTouch;
  Pin pin;
  std::optional<std::vector<std::string>> merchants;  // That an opened pin will be searched for.
  std::string old_cursor;
};

// Asks for the list of a pinned index's segments, or for a piece of one.
struct SegmentRead {
  std::optional<uint32_t> number;  // Its place in the list.
  uint64_t offset = 0;
};

struct SegmentPage {
  struct Entry {
    uint64_t checksum = 0;
    uint64_t bytes = 0;
    uint32_t orders = 0;    // That are not dead.
    std::string dead_rows;  // A bit for each row, in little-endian words. Empty if none is.
  };
  std::vector<Entry> entries;
  std::string piece;  // Of its file. Empty at the end.
};

[[nodiscard]] inline absl::Status PinIsGone() {
  return Error(Fault::kNoContext,
               "the scroll or point in time is not known: it was closed, its keep-alive ran out, "
               "or one of its nodes stopped");
}

}  // namespace ordex
