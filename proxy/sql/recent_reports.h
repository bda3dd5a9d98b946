#pragma once

#include <chrono>
#include <deque>
#include <mutex>
#include <vector>

#include "cluster/cluster_map.h"

namespace ordex {

class IndexView;
struct Report;

// The views that would have answered this proxy's latest slow reports. It keeps none of the values
// that those asked for. Thread-safe.
class RecentReports {
 public:
  // Quicker ones are not worth a view.
  static constexpr std::chrono::microseconds kLeastTime{300};

  struct Wish {
    ViewEntry view;
    size_t count = 0;
    std::chrono::nanoseconds time{};
  };

  // For a report that was answered by a scan.
  void Note(const IndexView& index, const Report& report, bool is_confined,
            std::chrono::nanoseconds time);
  // One for each view, with the most time first.
  [[nodiscard]] std::vector<Wish> Wishes() const;

 private:
  mutable std::mutex mutex_;  // Guards `notes_`.
  std::deque<Wish> notes_;
};

}  // namespace ordex
