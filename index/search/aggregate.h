#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <vector>

#include "base/status.h"
#include "index/query/search_request.h"

namespace ordex {

// The most buckets in a reply, as on Elasticsearch, and the most that a shard keeps on the way.
inline constexpr size_t kMaxBuckets = 65'535;
inline constexpr size_t kMaxGroups = 1'000'000;

struct Bucket;

// The result of one Aggregation over some rows. Shards return every bucket, so that counts are
// exact however the orders are spread.
struct Aggregate {
  // A metric. Integers add up exactly.
  __int128 integer_sum = 0;
  long double float_sum = 0;
  uint64_t value_count = 0;  // With buckets: how many rows, or distinct values, those left out had.
  int64_t min = kHighest;
  int64_t max = kLowest;

  std::vector<Bucket> buckets;
  absl::flat_hash_map<Value, uint32_t> positions;  // In `buckets`, until FinishAggregates().
  // Top hits, in order. Once finished, the keys of the buckets if those have parts.
  std::vector<SortValues> hits;

  // Finds or adds the bucket. The reference holds until the next call.
  Bucket& BucketFor(Value key, const Aggregation& aggregation);
  void OfferHit(SortValues hit, const Aggregation& aggregation);
  // Of a paged aggregation: drops all but the first buckets, and returns how many it dropped.
  size_t KeepFirstPage(const Aggregation& aggregation);
  // That metric of its values; nothing if there were none to take it of.
  [[nodiscard]] std::optional<long double> Metric(Aggregation::Kind kind, ColumnRef column) const;
};

struct Bucket {
  Value key;
  uint64_t count = 0;
  std::vector<Aggregate> children;
};

// Adds one shard's results to another's. Each list has an entry for each of `aggregations`.
void MergeAggregates(const std::vector<Aggregation>& aggregations, std::vector<Aggregate> from,
                     std::vector<Aggregate>& into);

// Fills, orders and cuts the buckets for the reply.
[[nodiscard]] absl::Status FinishAggregates(const std::vector<Aggregation>& aggregations,
                                            std::vector<Aggregate>& results);

// In the order of a reply. Requires: their keys have no parts.
[[nodiscard]] bool BucketPrecedes(const Aggregation& aggregation, const Bucket& a, const Bucket& b);

}  // namespace ordex
