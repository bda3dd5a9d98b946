#pragma once

#include <sched.h>

#include <optional>

namespace ordex {

// While this lives, the calling thread keeps to the upper half of the process's cores, so that a
// request always finds a core that no such work is on. A lower priority does not do that: the
// scheduler may still make a waking thread wait for its next tick, and the work could starve.
class HalfTheCores {
 public:
  // Does nothing unless `is_wanted`.
  explicit HalfTheCores(bool is_wanted);
  HalfTheCores(const HalfTheCores&) = delete;
  HalfTheCores& operator=(const HalfTheCores&) = delete;
  ~HalfTheCores();

 private:
  std::optional<cpu_set_t> before_;
};

}  // namespace ordex
