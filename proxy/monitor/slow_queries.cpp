#include "proxy/monitor/slow_queries.h"

#include <algorithm>
#include <ranges>

#include "base/timestamp.h"

namespace ordex {

void SlowQueries::Add(const std::string& shape, const std::string& key, int64_t millis,
                      RequestId request) {
  const std::lock_guard lock(mutex_);
  if (groups_.size() == kMaxGroups && !groups_.contains({shape, key})) {
    groups_.erase(std::ranges::min_element(groups_, {},
                                           [](const auto& entry) { return entry.second.last_at; }));
  }
  Group& group = groups_.try_emplace({shape, key}, shape, key).first->second;
  ++group.count;
  group.total_millis += millis;
  group.max_millis = std::max(group.max_millis, millis);
  group.last_at = NowMillis();
  group.last_request = request;
  ++count_;
  if (recent_times_.size() == kMaxRecent) recent_times_.pop_front();
  recent_times_.push_back(group.last_at);
}

std::vector<SlowQueries::Group> SlowQueries::groups() const {
  const std::lock_guard lock(mutex_);
  auto groups = std::ranges::to<std::vector>(std::views::values(groups_));
  std::ranges::stable_sort(groups, std::greater(), &Group::total_millis);
  return groups;
}

int64_t SlowQueries::count() const {
  const std::lock_guard lock(mutex_);
  return count_;
}

int64_t SlowQueries::CountSince(int64_t time) const {
  const std::lock_guard lock(mutex_);
  return std::ranges::count_if(recent_times_, [time](int64_t at) { return at >= time; });
}

}  // namespace ordex
