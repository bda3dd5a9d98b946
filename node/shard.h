#pragma once

#include <atomic>
#include <chrono>
#include <memory>

#include "node/shard_store.h"
#include "node/shard_writer.h"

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
  [[nodiscard]] bool IsWithin(Clock::duration span) const {
    return Clock::now() - time_.load() < span;
  }

 private:
  std::atomic<Clock::time_point> time_;
};

// One shard on this node.
struct Shard {
  std::unique_ptr<ShardStore> store;
  std::unique_ptr<ShardWriter> writer;
  LastTime last_write;
  LastTime last_search;
};

}  // namespace ordex
