#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "base/executor.h"
#include "base/status.h"

namespace ordex {

enum class Priority : uint8_t { kLow, kNormal, kHigh };

// On whose behalf some work is done.
struct Tenant {
  uint32_t id = 0;  // A hash of the merchant, or of a key that has several.
  Priority priority = Priority::kHigh;
  uint64_t request = 0;  // Its RequestId, for the log.
};

// Threads that serve tenants in turn, a job at a time, however many jobs each has waiting. Two
// share a queue only when hundreds have work waiting. Thread-safe.
//
// A tenant that has lately used a quarter of a core, or run one long job, is a hog while others are
// making requests. Its jobs keep to half of the cores.
class FairPool {
 public:
  FairPool(const std::string& name, unsigned thread_count);
  // Finishes every job, including those that jobs post.
  ~FairPool();

  [[nodiscard]] Executor& QueueOf(Tenant tenant);

  // Call for each request. Says whether even its short work should go through its queue.
  [[nodiscard]] bool NoteRequest(Tenant tenant);
  // Counts work that was done on another thread.
  void Charge(Tenant tenant, std::chrono::nanoseconds time);

  // Whether a thread is waiting for work, and the tenant may have more than its share.
  [[nodiscard]] bool HasThreadToSpare(Tenant tenant);

  // Call before queueing new work. Fails with kOverloaded for a low priority as soon as there is a
  // backlog, and for a normal one when the tenant's own is long.
  [[nodiscard]] absl::Status Admit(Tenant tenant) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ordex
