#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <mutex>

#include "cluster/pin.h"
#include "index/store/snapshot.h"

namespace ordex {

// One shard's part of the pins. Thread-safe.
class ShardPins {
 public:
  struct View {
    std::shared_ptr<const Snapshot> snapshot;
    int64_t first_place = 0;  // Its rows have places that no other view of the pin has.
  };

  // `snapshots` are of the pin's indexes. Refuses an owner who holds too much already.
  [[nodiscard]] absl::Status Open(Pin pin, ShardId shard,
                                  std::vector<std::shared_ptr<const Snapshot>> snapshots);
  // Any action but kOpen.
  [[nodiscard]] absl::StatusOr<std::vector<Pin>> Handle(const PinRequest& request);
  [[nodiscard]] absl::StatusOr<View> Find(PinId id, IndexId index);

  void DropExpired();
  void DropAll();

 private:
  using Clock = std::chrono::steady_clock;
  struct Entry {
    Pin pin;
    int64_t position = 0;  // Of this shard among the pin's.
    std::vector<std::shared_ptr<const Snapshot>> snapshots;
    Clock::time_point expiry;
  };

  std::mutex mutex_;  // Guards `entries_`.
  std::map<PinId, Entry> entries_;
};

}  // namespace ordex
