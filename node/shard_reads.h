#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "cluster/shard_client.h"

// Answers reads from a snapshot. Short ones finish on the calling thread, with no hop. Longer ones
// go on in `workers`, a millisecond at a time, each slice at the back of the queue.
namespace ordex {

Future<absl::StatusOr<ShardHits>> SearchSnapshot(
    std::shared_ptr<const Snapshot> snapshot, const SearchRequest& request, Executor& workers,
    std::shared_ptr<const std::atomic<bool>> abandoned);

// A row for which `is_hidden` holds comes back as a marker.
Future<absl::StatusOr<std::vector<StoredOrder>>> GetFromSnapshot(
    std::shared_ptr<const Snapshot> snapshot, const GetRequest& request,
    std::function<bool(RowRef)> is_hidden, Executor& workers);

// Of the row's key, version, presence and source. `source` is a buffer.
[[nodiscard]] uint64_t DigestOfRow(RowRef row, std::string& source);

// The same for any two copies that have the same orders and tombstones, however they are laid out.
[[nodiscard]] uint64_t DigestOf(const Snapshot& snapshot);
// Adds the orders of each merchant that has more than a sixteenth of some segment.
void CountLargeMerchants(const Snapshot& snapshot, ByName<uint64_t>& counts);

}  // namespace ordex
