#include "proxy/update_buffer.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <numeric>

namespace ordex {
namespace {

constexpr size_t kMaxBatchBytes = size_t{2} << 20;

bool IsUpdate(const WriteOp& op) { return !op.is_put() && op.kind != WriteOp::Kind::kDelete; }

// The place of each op once those for one order are side by side. Returns how many orders there
// are.
size_t GroupByOrder(const std::vector<const WriteOp*>& ops, bool is_order_index,
                    std::vector<uint32_t>& places) {
  absl::flat_hash_map<std::pair<std::string_view, std::string_view>, uint32_t> groups(ops.size());
  std::vector<uint32_t> starts(ops.size() + 1);

  for (const WriteOp* op : ops) {
    // In a plain index two routing values can name one document.
    const std::string_view merchant = is_order_index ? op->merchant : std::string_view();
    places.push_back(groups.try_emplace({merchant, op->id}, groups.size()).first->second);
    ++starts[places.back() + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (uint32_t& place : places) place = starts[place]++;
  return groups.size();
}

}  // namespace

Future<UpdateBuffer::Results> UpdateBuffer::Write(const ShardTarget& target,
                                                  const WriteRequest& request,
                                                  bool is_order_index) {
  if (std::ranges::none_of(request.ops, IsUpdate)) return shards_.Write(target, request);
  const Likeness likeness(target.shard, target.index, target.map_version, target.tenant.id,
                          request.policy);
  const Waiter waiter{&request};
  std::unique_lock lock(mutex_);
  if (const auto [lane, is_idle] = lanes_.try_emplace(likeness); is_idle) {
    lock.unlock();
    Drain(target, likeness, is_order_index, {waiter}).Detach();
  } else {
    lane->second.push_back(waiter);
  }
  return waiter.promise.future();
}

std::vector<UpdateBuffer::Waiter> UpdateBuffer::TakeNextBatch(const Likeness& likeness) {
  const std::lock_guard lock(mutex_);
  std::deque<Waiter>& waiting = lanes_[likeness];
  std::vector<Waiter> batch;
  for (size_t bytes = 0; !waiting.empty() && bytes < kMaxBatchBytes; waiting.pop_front()) {
    bytes += waiting.front().request->size_in_bytes();
    batch.push_back(std::move(waiting.front()));
  }
  if (batch.empty()) lanes_.erase(likeness);
  return batch;
}

Future<Done> UpdateBuffer::Drain(ShardTarget target, Likeness likeness, bool is_order_index,
                                 std::vector<Waiter> batch) {
  while (!batch.empty()) {
    std::vector<const WriteOp*> ops;
    for (const Waiter& waiter : batch) {
      for (const WriteOp& op : waiter.request->ops) ops.push_back(&op);
    }
    std::vector<uint32_t> places;
    const bool is_as_it_came =
        GroupByOrder(ops, is_order_index, places) == ops.size() && batch.size() == 1;
    WriteRequest merged{batch[0].request->policy,
                        std::vector<WriteOp>(is_as_it_came ? 0 : ops.size())};
    for (size_t i = 0; i < merged.ops.size(); ++i) merged.ops[places[i]] = *ops[i];
    size_t folded = 0;
    for (size_t i = 1; i < merged.ops.size(); ++i)
      folded += merged.ops[i].IsForSameOrderAs(merged.ops[i - 1]) ? 1 : 0;
    messages_in_ += ops.size();
    writes_out_ += ops.size() - folded;

    auto write = shards_.Write(target, is_as_it_came ? *batch[0].request : merged);
    Results results = co_await write;
    // Once the last waiter has its answer, the buffer may be gone.
    std::vector<Waiter> answered = std::exchange(batch, TakeNextBatch(likeness));
    auto place = places.begin();
    for (Waiter& waiter : answered) {
      std::vector<WriteResult> own(results.ok() ? waiter.request->ops.size() : 0);
      for (WriteResult& result : own) result = std::move((*results)[*place++]);
      waiter.promise.Set(results.ok() ? Results(std::move(own)) : results.status());
    }
  }
  co_return Done{};
}

}  // namespace ordex
