#include "proxy/hit_merger.h"

#include <algorithm>
#include <set>

namespace ordex {

MergedHits MergeHits(const std::vector<SortKey>& keys, std::span<const ShardHits> shards,
                     uint32_t offset, uint32_t size) {
  MergedHits merged{.taken = std::vector<Span>(shards.size())};
  const auto comes_later = [&](uint32_t a, uint32_t b) {
    return CompareSortValues(keys, shards[a].hits[merged.taken[a].end],
                             shards[b].hits[merged.taken[b].end]) > 0;
  };
  std::vector<uint32_t> heap;
  for (uint32_t shard = 0; shard < shards.size(); ++shard) {
    if (!shards[shard].hits.empty()) heap.push_back(shard);
  }
  std::ranges::make_heap(heap, comes_later);
  for (uint32_t position = 0; position < offset + size && !heap.empty(); ++position) {
    std::ranges::pop_heap(heap, comes_later);
    const uint32_t shard = heap.back();
    Span& taken = merged.taken[shard];
    ++taken.end;
    if (position < offset) {
      ++taken.begin;
    } else {
      merged.shard_of_hit.push_back(shard);
    }
    if (taken.end == shards[shard].hits.size()) {
      heap.pop_back();
    } else {
      std::ranges::push_heap(heap, comes_later);
    }
  }
  merged.has_more = !heap.empty();
  return merged;
}

MergedHits MergeGroups(const std::vector<SortKey>& keys, std::span<const ShardHits> shards,
                       uint32_t group_count) {
  std::set<Value> groups;
  std::vector<uint32_t> used(shards.size());
  uint32_t size = 0;
  for (const uint32_t shard : MergeHits(keys, shards, 0, UINT32_MAX).shard_of_hit) {
    if (groups.size() == group_count) break;
    groups.insert(shards[shard].hits[used[shard]++].back());
    ++size;
  }
  return MergeHits(keys, shards, 0, size);
}

}  // namespace ordex
