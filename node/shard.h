#pragma once

#include <atomic>
#include <chrono>
#include <memory>

#include "base/async_mutex.h"
#include "base/published.h"
#include "node/move_views.h"
#include "node/primary.h"
#include "node/receipts.h"
#include "node/shard_pins.h"
#include "node/shard_store.h"
#include "node/shard_views.h"

namespace ordex {

// When something last happened. Cheap to set from many threads.
class LastTime {
 public:
  using Clock = std::chrono::steady_clock;

  void Mark() {
    // Skipping most stores keeps the cache line shared between the cores that search.
    const Clock::time_point now = Clock::now();
    if (now - time_.load(std::memory_order_relaxed) > std::chrono::milliseconds(1)) time_ = now;
  }
  // To within a millisecond.
  [[nodiscard]] Clock::time_point when() const { return time_; }
  [[nodiscard]] bool IsWithin(Clock::duration span) const { return Clock::now() - when() < span; }

 private:
  std::atomic<Clock::time_point> time_;
};

// This node's copy of one shard. It may be the primary, a backup, catching up, or unused and empty.
struct Shard {
  std::unique_ptr<ShardStore> store;
  Published<Primary> primary;  // Null unless this copy has taken over.
  LastTime last_write;
  LastTime last_move_write;
  LastTime last_search;
  std::atomic<uint64_t> merges = 0;  // Of files.
  std::atomic<uint64_t> merged_bytes = 0;
  mutable MoveViews move_views;
  ShardPins pins;
  ShardViews views;
  Published<const std::string> purge_problem;  // Why the last purge failed, if it did.

  // Hearing from a primary grants it a lease. A process that starts may have granted one just
  // before.
  LastTime last_heard;
  std::atomic<int> messages_in_progress = 0;

  // Held by whoever adds to the log: the writer, a primary's message, or a takeover. Guards the
  // rest.
  AsyncMutex turn;
  // The log's last record, if it is not known to be committed. No reader or segment has seen it.
  std::shared_ptr<const LogRecord> uncommitted;
  Receipts receipts;
  std::pair<int64_t, uint64_t> last_message;  // Its term and number. Older ones are refused.
};

}  // namespace ordex
