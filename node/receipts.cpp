#include "node/receipts.h"

#include "cluster/rpc/wire_values.h"

namespace ordex {
namespace {

constexpr std::chrono::minutes kLifetime(2);
constexpr size_t kMaxBytes = size_t{32} << 20;
constexpr size_t kOverheadBytes = 200;

}  // namespace

void Receipts::Add(Receipt receipt) {
  const Clock::time_point now = Clock::now();
  std::vector<Receipt>& parts = by_request_[receipt.request_id];
  if (parts.empty()) oldest_first_.emplace_back(now, receipt.request_id);
  bytes_ += receipt.results.size() + kOverheadBytes;
  parts.push_back(std::move(receipt));

  while (oldest_first_.size() > 1 &&
         (bytes_ > kMaxBytes || now - oldest_first_.front().first > kLifetime)) {
    const auto& [added_at, request_id] = oldest_first_.front();
    for (const Receipt& part : by_request_[request_id])
      bytes_ -= part.results.size() + kOverheadBytes;
    by_request_.erase(request_id);
    complete_since_ = std::max(complete_since_, added_at);
    oldest_first_.pop_front();
  }
}

std::vector<WriteResult> Receipts::Find(std::string_view request_id) const {
  std::vector<WriteResult> results;
  const auto found = by_request_.find(request_id);
  if (found == by_request_.end()) return results;
  for (const Receipt& part : found->second) {
    if (part.first_op != results.size()) continue;
    absl::StatusOr<std::vector<WriteResult>> more = DecodeResults(part.results);
    Require(more.ok(), "a receipt can be read back");
    std::move(more->begin(), more->end(), std::back_inserter(results));
  }
  return results;
}

}  // namespace ordex
