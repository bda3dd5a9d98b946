#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "proxy/route.h"

namespace prometheus {
class Histogram;
}

namespace ordex {

class MetricSet;

// Counts a proxy's requests by route, so that no label comes from a user. Thread-safe.
class RequestMetrics {
 public:
  explicit RequestMetrics(std::span<const Route> routes);
  ~RequestMetrics();

  // `route` is a place among the routes, or nothing if none matched.
  void Add(std::optional<size_t> route, int status, double seconds, bool is_over_quota);
  // Leaves out the routes that have had no request.
  void Collect(MetricSet& out) const;

 private:
  struct Entry {
    std::string name;
    std::unique_ptr<prometheus::Histogram> seconds;
  };

  std::vector<Entry> entries_;  // One for each route, and then one for none.
  std::atomic<uint64_t> over_quota_ = 0;
  std::atomic<uint64_t> overloaded_ = 0;
  std::atomic<uint64_t> failed_ = 0;
  mutable std::mutex mutex_;                           // Guards `errors_`.
  std::map<std::pair<size_t, int>, uint64_t> errors_;  // By entry and status.
};

}  // namespace ordex
