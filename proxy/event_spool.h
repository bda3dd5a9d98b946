#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <span>

#include "base/key_value_store.h"
#include "base/repeating_task.h"
#include "proxy/order_writes.h"

namespace ordex {

// The durable part of the update buffer: events that were answered with 202, in the proxy's
// RocksDB.
//
// They are kept by order, so when the window is over, all the changes to an order leave together.
// An event is erased only after its shard has committed it, and so may be delivered twice, which
// events allow. Thread-safe.
class EventSpool {
 public:
  struct Event {
    const WriteOp* op;
    std::string_view line;
  };
  struct Counts {
    uint64_t waiting_events = 0;
    uint64_t waiting_bytes = 0;
    uint64_t dropped_events = 0;  // Since the start: those that a shard refused for good.
    std::string problem;
  };

  // `address` is for operators to know this proxy by.
  EventSpool(KeyValueStore& storage, std::string address)
      : storage_(storage), address_(std::move(address)) {}
  ~EventSpool();

  // Finds what an earlier run left, and starts delivering. Call it once, before the rest.
  [[nodiscard]] absl::Status Start(const Services& services);

  // Blocks until they are synced. Fails with kOverloaded, having kept none, if the spool is full.
  [[nodiscard]] absl::Status Add(std::span<const Event> events, const WritePolicy& policy);

  [[nodiscard]] Counts counts() const;

 private:
  using Clock = std::chrono::steady_clock;
  struct Chunk;

  absl::Status Enlist();
  absl::Status Keep(const std::vector<std::pair<std::string, std::string_view>>& entries);
  void Tick();
  absl::Status DeliverAll();
  absl::Status Deliver(const Chunk& chunk, absl::Status& setback);
  // With 0, it leaves the map's list of holders.
  absl::Status ReportFlushed(uint64_t wanted);

  KeyValueStore& storage_;
  const std::string address_;
  const Services* services_ = nullptr;
  std::string id_;

  // Shared while adding. Exclusive to begin a generation.
  std::shared_mutex adding_;
  uint64_t generation_ = 0;

  std::atomic<uint64_t> next_number_ = 0;
  std::atomic<uint64_t> waiting_events_ = 0;
  std::atomic<uint64_t> waiting_bytes_ = 0;
  std::atomic<uint64_t> dropped_events_ = 0;
  std::atomic<Clock::time_point> opened_at_;  // When the generation got its first event.
  std::atomic<bool> is_stopping_ = false;
  Published<const std::string> problem_;
  Clock::time_point retry_at_;
  std::optional<RepeatingTask> delivering_;
};

// Has every proxy deliver what it has now, and remove that from its files. Fails with kUnavailable,
// naming them, if some do not; with `forgets_silent` it gives up on those for good.
Future<absl::Status> FlushAllSpools(const Services& services, bool forgets_silent);

}  // namespace ordex
