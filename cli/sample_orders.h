#pragma once

#include <cstdint>
#include <random>
#include <string>

namespace ordex {

// Made-up orders of a marketplace of 100 shops, of which shop-1 has a quarter, spread over the 90
// days before `end_millis`. The same arguments give the same orders.
class SampleOrders {
 public:
  SampleOrders(uint32_t count, uint64_t seed, int64_t end_millis)
      : count_(count), end_millis_(end_millis), random_(seed) {}

  // The next order as JSON, oldest first.
  [[nodiscard]] std::string Next();

 private:
  uint64_t Below(uint64_t limit) { return random_() % limit; }

  uint32_t count_;
  uint32_t made_ = 0;
  int64_t end_millis_;
  std::mt19937_64 random_;
};

}  // namespace ordex
