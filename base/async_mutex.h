#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "base/future.h"

namespace ordex {

// A lock that a coroutine may hold while it waits. First come, first served.
class AsyncMutex {
  struct Unlock {
    void operator()(AsyncMutex* held) const { held->PassOn(); }
  };

 public:
  using Guard = std::unique_ptr<AsyncMutex, Unlock>;

  Future<Guard> Lock() {
    Promise<Done> turn;
    Future<Done> granted = turn.future();
    if (!TakeOrQueue(turn)) {
      Executor* home = Executor::Current();
      co_await granted;
      if (home != nullptr) co_await ResumeOn(*home);  // So that the last holder can finish first.
    }
    co_return Guard(this);
  }

 private:
  bool TakeOrQueue(const Promise<Done>& turn) {
    const std::lock_guard lock(mutex_);
    if (is_held_) waiting_.push_back(turn);
    return !std::exchange(is_held_, true);
  }

  void PassOn() {
    std::unique_lock lock(mutex_);
    is_held_ = !waiting_.empty();
    if (!is_held_) return;
    Promise<Done> next = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    next.Set({});
  }

  std::mutex mutex_;  // Guards the members below.
  bool is_held_ = false;
  std::deque<Promise<Done>> waiting_;
};

}  // namespace ordex
