#pragma once

#include <chrono>

#include "node/shard_reads.h"

namespace ordex {

// Cuts one read into slices of a millisecond, of which only the first runs where it was called.
class Slicer {
 public:
  explicit Slicer(const ReadScope& scope)
      : scope_(scope),
        queue_(scope.pool.QueueOf(scope.target.tenant)),
        is_due_(scope.pool.NoteRequest(scope.target.tenant)) {}
  Slicer(const Slicer&) = delete;
  Slicer& operator=(const Slicer&) = delete;
  ~Slicer() {
    if (Executor::Current() == &queue_) return;
    if (const auto time = Clock::now() - start_; time > std::chrono::microseconds(100))
      scope_.pool.Charge(scope_.target.tenant, time);
  }

  [[nodiscard]] bool IsDue() const {
    return is_due_ || Clock::now() - start_ > std::chrono::milliseconds(1);
  }

  // Awaiting this moves the caller to the tenant's queue. A Future could not: its waiter would go
  // back to the event loop.
  struct Turn {
    Slicer& slicer;
    absl::Status refusal;

    // NOLINTBEGIN(readability-identifier-naming): the language chooses these names.
    [[nodiscard]] bool await_ready() const { return !refusal.ok(); }
    void await_suspend(std::coroutine_handle<> waiter) const { slicer.queue_.Post(waiter); }
    [[nodiscard]] absl::Status await_resume() const {
      slicer.start_ = Clock::now();
      slicer.is_due_ = false;
      return refusal.ok() ? CheckWanted(slicer.scope_.target) : refusal;
    }
    // NOLINTEND(readability-identifier-naming)
  };

  // Work that has been let in before is never refused.
  [[nodiscard]] Turn Yield(bool may_refuse) {
    const bool is_new = may_refuse && Executor::Current() != &queue_;
    return {*this, is_new ? scope_.pool.Admit(scope_.target.tenant) : absl::OkStatus()};
  }

 private:
  using Clock = std::chrono::steady_clock;

  const ReadScope& scope_;
  Executor& queue_;
  bool is_due_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace ordex
