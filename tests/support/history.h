#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace ordex {

// One call on one order. Each write stores a value that no other does, and the server numbers the
// writes that it applies with the order's version.
struct Event {
  enum class Outcome : uint8_t { kDone, kFailed, kUnknown };

  bool is_write = false;
  Outcome outcome = Outcome::kDone;
  std::chrono::steady_clock::time_point start;
  std::chrono::steady_clock::time_point end;
  int64_t value = 0;
  int64_t version = 0;  // If it is done. 0 is an order that does not exist yet.
};

// The first way in which the calls on one order break a promise; empty if they keep them all.
// The last read must come after every write has ended.
[[nodiscard]] std::string FindViolation(const std::vector<Event>& history);

}  // namespace ordex
