#pragma once

#include <memory>
#include <vector>

#include "cluster/shard_client.h"

// Answers reads from a snapshot. Short ones finish on the calling thread, with no hop. Longer ones
// go on in `workers`, a millisecond at a time, each slice at the back of the queue.
namespace ordex {

Future<absl::StatusOr<ShardHits>> SearchSnapshot(
    std::shared_ptr<const Snapshot> snapshot, const SearchRequest& request, Executor& workers,
    std::shared_ptr<const std::atomic<bool>> abandoned);

Future<absl::StatusOr<std::vector<StoredOrder>>> GetFromSnapshot(
    std::shared_ptr<const Snapshot> snapshot, const GetRequest& request, Executor& workers);

// The same for any two copies that have the same orders and tombstones, however they are laid out.
[[nodiscard]] uint64_t DigestOf(const Snapshot& snapshot);
[[nodiscard]] bool HasMerchant(const Snapshot& snapshot, std::string_view merchant);

}  // namespace ordex
