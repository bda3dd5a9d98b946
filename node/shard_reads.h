#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "base/fair_pool.h"
#include "cluster/shard_client.h"

// Answers reads from a snapshot. Short ones finish on the calling thread, with no hop. Longer ones
// go on in the tenant's queue, a millisecond at a time, and stop when they are abandoned.
namespace ordex {

class JoinTable;

struct ReadScope {
  std::shared_ptr<const Snapshot> snapshot;
  FairPool& pool;
  ShardTarget target;
  int64_t first_place = 0;
  std::shared_ptr<const Schema> schema;  // For a report.
};

Future<absl::StatusOr<ShardHits>> SearchSnapshot(
    ReadScope scope, const SearchRequest& request,
    std::vector<std::shared_ptr<const JoinTable>> joins = {});

// A row for which `is_hidden` holds comes back as a marker.
Future<absl::StatusOr<std::vector<StoredOrder>>> GetFromSnapshot(
    ReadScope scope, const GetRequest& request, std::function<bool(RowRef)> is_hidden);

// `staging_move` is the number of the move that is staging hidden rows on this shard, or 0.
Future<absl::StatusOr<ChangesPage>> ReadChangesOf(ReadScope scope, const ChangesRequest& request,
                                                  int64_t staging_move);

}  // namespace ordex
