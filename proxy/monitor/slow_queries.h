#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/log.h"

namespace ordex {

// The slow reads of one proxy since it started, grouped by shape and key. Thread-safe.
class SlowQueries {
 public:
  static constexpr size_t kMaxGroups = 200;  // Then the one that was seen longest ago goes.
  static constexpr size_t kMaxRecent = 10'000;

  struct Group {
    std::string shape;
    std::string key;  // Its id.
    int64_t count = 0;
    int64_t total_millis = 0;
    int64_t max_millis = 0;
    int64_t last_at = 0;
    RequestId last_request = 0;
  };

  void Add(const std::string& shape, const std::string& key, int64_t millis, RequestId request);

  // With the most time first.
  [[nodiscard]] std::vector<Group> groups() const;
  [[nodiscard]] int64_t count() const;
  // At most kMaxRecent.
  [[nodiscard]] int64_t CountSince(int64_t time) const;

 private:
  mutable std::mutex mutex_;  // Guards the members below.
  std::map<std::pair<std::string, std::string>, Group> groups_;
  std::deque<int64_t> recent_times_;
  int64_t count_ = 0;
};

}  // namespace ordex
