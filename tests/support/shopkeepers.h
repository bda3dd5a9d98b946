#pragma once

#include <atomic>
#include <memory>
#include <thread>
#include <vector>

#include "tests/support/api.h"

namespace ordex {

// Clients that write, delete, read, list and follow the change feed without pause. Each has
// merchants of its own, so it knows the one right answer to every request, and any other fails the
// test.
//
// The merchants are "whale", who is the first one's, and small ones. Their orders were created over
// the first 28 days of January 2026. Each client also keeps documents in the plain index "notes".
class Shopkeepers {
 public:
  Shopkeepers(const Address& server, uint64_t seed);
  // Stops them, and checks every order once more.
  ~Shopkeepers();

  // Waits until each has done some more.
  void AwaitProgress() const;

 private:
  class Keeper;
  std::vector<std::unique_ptr<Keeper>> keepers_;
  std::vector<std::jthread> threads_;
};

}  // namespace ordex
