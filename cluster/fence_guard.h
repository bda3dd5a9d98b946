#pragma once

#include <chrono>

#include "base/repeating_task.h"
#include "cluster/map_store.h"

namespace ordex {

// Lifts a move's fence that has stood for two seconds, and so has lost its runner. The lift and the
// switch are changes to the same map, so only one of them can happen. Every process has a guard.
class FenceGuard {
 public:
  explicit FenceGuard(MapStore& maps);

 private:
  void Check();

  MapStore& maps_;
  uint64_t fence_ = 0;  // The version in which it went up.
  std::chrono::steady_clock::time_point seen_at_;
  RepeatingTask task_;
};

}  // namespace ordex
