#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "cluster/index_entry.h"

// What the map says of orders on the move. A migration is what an operator asked for. It is carried
// out as a series of moves, each of which takes some orders from their shards to others at once.
namespace ordex {

enum class MoveKind : uint8_t { kArchive, kMerchant, kRebalance, kReindex };

inline constexpr uint32_t kDefaultMoveRate = 10'000;

struct MigrationRequest {
  MoveKind kind = MoveKind::kArchive;
  std::string subject;                // The index or the merchant.
  int64_t before = 0;                 // Archives the orders created before this,
  std::vector<std::string> statuses;  // and with one of these, unless it is empty.
  std::string cluster;                // Where the merchant goes,
  uint32_t spread = 0;                // and over how many shards; 0 is the tier's default.
  std::string definition;             // Of the new index, as JSON.
  uint32_t rate = kDefaultMoveRate;   // Orders a second; 0 is no limit.
};

struct MigrationEstimate {
  uint64_t orders = 0;
  uint64_t bytes = 0;  // As they are stored.
  uint32_t slots = 0;  // That a rebalance gives to other shards.
};

struct Migration {
  enum class State : uint8_t { kRunning, kPaused, kAborting, kFailing, kDone, kAborted, kFailed };

  uint64_t id = 0;
  MigrationRequest request;
  State state = State::kRunning;
  bool is_scheduled = false;
  int64_t created_at = 0;
  int64_t started_at = 0;  // 0 while it waits for an earlier one.
  int64_t ended_at = 0;
  std::string runner;         // The process that works on it,
  uint64_t beat = 0;          // and the version of the map in which that last showed itself.
  uint32_t next_slot = 0;     // An archive has finished the slots below this.
  uint64_t total_orders = 0;  // As estimated at its start.
  uint64_t total_bytes = 0;
  uint64_t moved_orders = 0;  // By the moves that have switched.
  int64_t longest_fence_millis = 0;
  std::string problem;  // What it waits for, or why it failed.

  [[nodiscard]] bool is_over() const { return state >= State::kDone; }
};

// Copying -> replaying -> fenced -> releasing, which ends the move. The step from fenced to
// releasing is the switch, and the point of no return. Before it, a fence may be lifted, which
// leads back to replaying, and the move may be given up, which leads to undoing.
enum class Phase : uint8_t { kCopying, kReplaying, kFenced, kReleasing, kUndoing };

[[nodiscard]] constexpr bool MayFollow(Phase next, Phase phase) {
  using enum Phase;
  switch (phase) {
    case kCopying: return next == kReplaying || next == kUndoing;
    case kReplaying: return next == kFenced || next == kUndoing;
    case kFenced: return next == kReleasing || next == kReplaying || next == kUndoing;
    case kReleasing:  // The target may now hold writes that the source never saw.
    case kUndoing: break;
  }
  return false;
}

struct Move {
  struct Source {
    int64_t start_seq = 0;  // No later than its first read. Replay covers the writes above this.
    // Its rows up to these are on the targets. From the switch on, later rows are not the move's.
    std::map<IndexId, int64_t> read_seqs;
  };

  int64_t number = 0;  // Unique. The rows that it stages carry it.
  MoveKind kind = MoveKind::kArchive;
  Phase phase = Phase::kCopying;
  uint64_t phase_since = 0;  // A version of the map.
  uint64_t attempt = 0;      // Raised to shut out the calls that an earlier runner has in flight.

  IndexId index = 0;  // 0 for every index.
  std::string merchant;
  // The merchant's shards, or else a shard for each slot, with 0 in `to` for those that stay.
  std::vector<ShardId> from;
  std::vector<ShardId> to;
  bool follows_slot = false;  // The merchant is left without a placement of its own.
  bool is_cold = false;       // The slots that a rebalance moves are cold ones.
  int64_t before = 0;
  std::vector<std::string> statuses;
  std::optional<IndexEntry> rebuilt;  // What a reindex puts in the place of `index`.

  std::map<ShardId, Source> sources;
  std::vector<ShardId> targets;  // Sorted.
  uint64_t copied_orders = 0;

  [[nodiscard]] bool Takes(IndexId id) const {
    return index == 0 ? id != kProbeIndex : index == id;
  }
  // The index in which the rows of `id` are staged.
  [[nodiscard]] IndexId StagedIn(IndexId id) const { return rebuilt ? rebuilt->id : id; }
};

struct ArchiveSchedule {
  MigrationRequest request;  // Each run sets `before`.
  int64_t age_millis = 0;
  uint32_t minute_of_day = 0;
  std::string zone;
  int64_t next_at = 0;
};

[[nodiscard]] std::string_view NameOf(MoveKind kind);
[[nodiscard]] std::string_view NameOf(Phase phase);

[[nodiscard]] std::string EncodeMove(const Move& move);
[[nodiscard]] absl::StatusOr<Move> DecodeMove(const std::string& bytes);

}  // namespace ordex
