#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <tuple>

#include "cluster/shard_client.h"

namespace ordex {

// Stands between a proxy's updates and the shards. Thread-safe.
//
// It sends a request at once unless a like one is on its way to that shard. What arrives meanwhile
// goes as one request, with all the changes to an order side by side, which the shard then stores
// as one write. The changes to an order keep their order, each has its own result, and none is
// answered before the shard has committed it. So the buffer changes nothing that a caller can see.
class UpdateBuffer {
 public:
  using Results = absl::StatusOr<std::vector<WriteResult>>;

  explicit UpdateBuffer(ShardClient& shards) : shards_(shards) {}

  // As ShardClient::Write(). A request without patches or events goes straight through.
  Future<Results> Write(const ShardTarget& target, const WriteRequest& request,
                        bool is_order_index);

  // Of the requests that did not go straight through, since the start.
  [[nodiscard]] uint64_t messages_in() const { return messages_in_; }
  [[nodiscard]] uint64_t writes_out() const { return writes_out_; }

 private:
  struct Waiter {
    const WriteRequest* request = nullptr;
    Promise<Results> promise;
  };
  // Requests are alike if they have the same shard, index, plan, tenant and policy.
  using Likeness = std::tuple<ShardId, IndexId, uint64_t, uint32_t, WritePolicy>;

  Future<Done> Drain(ShardTarget target, Likeness likeness, bool is_order_index,
                     std::vector<Waiter> batch);
  std::vector<Waiter> TakeNextBatch(const Likeness& likeness);

  ShardClient& shards_;
  std::atomic<uint64_t> messages_in_ = 0;
  std::atomic<uint64_t> writes_out_ = 0;
  std::mutex mutex_;                              // Guards `lanes_`.
  std::map<Likeness, std::deque<Waiter>> lanes_;  // Each has a request on its way.
};

}  // namespace ordex
