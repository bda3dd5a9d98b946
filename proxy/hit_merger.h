#pragma once

#include <span>
#include <vector>

#include "cluster/shard_client.h"

namespace ordex {

struct MergedHits {
  std::vector<uint32_t> shard_of_hit;  // For each hit of the page, in order.
  std::vector<Span> taken;             // For each shard, which of its hits are on the page.
  bool has_more = false;               // Whether any shard has a hit beyond the page.
};

// Picks the page of `size` hits after the first `offset`. An offset past the end gives an empty
// page. Takes O((offset + size) log S) for S shards.
//
// Requires: each shard's hits are sorted by `keys`, on which no two orders are equal, and are its
// first `offset + size` or all that it has.
[[nodiscard]] MergedHits MergeHits(const std::vector<SortKey>& keys,
                                   std::span<const ShardHits> shards, uint32_t offset,
                                   uint32_t size);

// The same for hits whose last value is their group: picks them up to the first of the last
// group that is wanted.
[[nodiscard]] MergedHits MergeGroups(const std::vector<SortKey>& keys,
                                     std::span<const ShardHits> shards, uint32_t group_count);

}  // namespace ordex
