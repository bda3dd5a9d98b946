#pragma once

#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <random>
#include <vector>

#include "base/status.h"

namespace ordex {

// Prints its seed. ORDEX_SEED=N shifts every seed, to explore more or to repeat a failure.
class Random {
 public:
  explicit Random(uint64_t seed) {
    const char* shift = std::getenv("ORDEX_SEED");  // NOLINT(concurrency-mt-unsafe)
    seed += shift != nullptr ? 1000 * std::strtoull(shift, nullptr, 10) : 0;
    fmt::print("seed {}\n", seed);
    engine_.seed(seed);
  }

  uint64_t Bits() { return engine_(); }
  int64_t Below(int64_t limit) { return static_cast<int64_t>(engine_() % limit); }
  bool OneIn(int64_t odds) { return Below(odds) == 0; }

  template <typename T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[engine_() % choices.size()];
  }
  template <typename T>
  const T& Pick(const std::vector<T>& choices) {
    return choices[engine_() % choices.size()];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace ordex
