#pragma once

#include <chrono>
#include <deque>
#include <vector>

#include "base/text.h"
#include "cluster/write_request.h"
#include "node/log_record.h"

namespace ordex {

// The outcomes of a shard's recent requests, by which a request that is sent again after a
// failover is answered and not applied again. Keeps two minutes' worth, within 32 MiB.
class Receipts {
 public:
  using Clock = std::chrono::steady_clock;

  void Add(Receipt receipt);
  // Call when this copy has taken writes without their receipts.
  void MarkGap() { complete_since_ = Clock::now(); }

  // The results of the request's first ops, as far as they are known.
  [[nodiscard]] std::vector<WriteResult> Find(std::string_view request_id) const;
  // Whether having no receipt proves that a request sent then was not applied.
  [[nodiscard]] bool ReachBackTo(Clock::time_point time) const { return time > complete_since_; }

 private:
  StringMap<std::vector<Receipt>> by_request_;
  std::deque<std::pair<Clock::time_point, std::string>> oldest_first_;
  size_t bytes_ = 0;
  Clock::time_point complete_since_ = Clock::now();
};

}  // namespace ordex
