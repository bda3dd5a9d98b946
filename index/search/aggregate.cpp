#include "index/search/aggregate.h"

#include <algorithm>

namespace ordex {
namespace {

absl::Status TooManyBuckets() {
  return Error(
      Fault::kTooManyBuckets,
      "the aggregations give more than {} buckets; use a larger interval or a smaller size",
      kMaxBuckets);
}

absl::Status AddEmptyBuckets(const Aggregation& aggregation, Aggregate& result) {
  int64_t first =
      aggregation.span_from ? aggregation.rounding.Floor(*aggregation.span_from) : kHighest;
  int64_t last = aggregation.span_to.value_or(kLowest);
  for (const Bucket& bucket : result.buckets) {
    first = std::min(first, std::get<int64_t>(bucket.key));
    last = std::max(last, std::get<int64_t>(bucket.key));
  }
  for (int64_t start = first; start <= last; start = aggregation.rounding.Next(start)) {
    result.BucketFor(start, aggregation);
    if (result.buckets.size() > kMaxBuckets) return TooManyBuckets();
  }
  return absl::OkStatus();
}

bool Precedes(const Aggregation& aggregation, const Bucket& a, const Bucket& b) {
  using By = Aggregation::Order::By;
  for (const Aggregation::Order& order : aggregation.order) {
    if (order.by == By::kKey) return order.descending ? b.key < a.key : a.key < b.key;
    if (order.by == By::kCount) {
      if (a.count != b.count) return (a.count < b.count) != order.descending;
      continue;
    }
    const std::optional<long double> x =
        a.children[order.child].Metric(aggregation.children[order.child]);
    const std::optional<long double> y =
        b.children[order.child].Metric(aggregation.children[order.child]);
    if (x != y) return x && y ? (*x < *y) != order.descending : x.has_value();
  }
  return a.key < b.key;
}

absl::Status Finish(const std::vector<Aggregation>& aggregations, std::vector<Aggregate>& results,
                    size_t& bucket_count) {
  for (size_t i = 0; i < aggregations.size(); ++i) {
    const Aggregation& aggregation = aggregations[i];
    if (!aggregation.makes_buckets()) continue;
    Aggregate& result = results[i];
    if (aggregation.min_count == 0) RETURN_IF_ERROR(AddEmptyBuckets(aggregation, result));
    result.positions.clear();
    std::vector<Bucket>& buckets = result.buckets;
    std::erase_if(buckets,
                  [&](const Bucket& bucket) { return bucket.count < aggregation.min_count; });
    const auto cut = buckets.begin() +
                     static_cast<ptrdiff_t>(std::min<size_t>(aggregation.size, buckets.size()));
    const auto precedes = [&](const Bucket& a, const Bucket& b) {
      return Precedes(aggregation, a, b);
    };
    std::nth_element(buckets.begin(), cut, buckets.end(), precedes);
    std::sort(buckets.begin(), cut, precedes);
    for (auto other = cut; other != buckets.end(); ++other) result.value_count += other->count;
    buckets.erase(cut, buckets.end());
    bucket_count += buckets.size();
    if (bucket_count > kMaxBuckets) return TooManyBuckets();
    for (Bucket& bucket : buckets)
      RETURN_IF_ERROR(Finish(aggregation.children, bucket.children, bucket_count));
  }
  return absl::OkStatus();
}

}  // namespace

Bucket& Aggregate::BucketFor(Value key, const Aggregation& aggregation) {
  const auto [position, is_new] = positions.try_emplace(key, buckets.size());
  if (is_new)
    buckets.push_back({std::move(key), 0, std::vector<Aggregate>(aggregation.children.size())});
  return buckets[position->second];
}

std::optional<long double> Aggregate::Metric(const Aggregation& aggregation) const {
  using enum Aggregation::Kind;
  const bool is_float = aggregation.column.kind == ValueKind::kFloat;
  const long double sum = is_float ? float_sum : static_cast<long double>(integer_sum);
  if (aggregation.kind == kValueCount) return value_count;
  if (aggregation.kind == kSum) return sum;
  if (value_count == 0) return std::nullopt;
  if (aggregation.kind == kAverage) return sum / value_count;
  const int64_t extreme = aggregation.kind == kMin ? min : max;
  if (is_float) return FromSortableBits(extreme);
  return extreme;
}

void MergeAggregates(const std::vector<Aggregation>& aggregations, std::vector<Aggregate> from,
                     std::vector<Aggregate>& into) {
  for (size_t i = 0; i < aggregations.size(); ++i) {
    Aggregate& sum = into[i];
    sum.integer_sum += from[i].integer_sum;
    sum.float_sum += from[i].float_sum;
    sum.value_count += from[i].value_count;
    sum.min = std::min(sum.min, from[i].min);
    sum.max = std::max(sum.max, from[i].max);
    for (Bucket& bucket : from[i].buckets) {
      Bucket& same = sum.BucketFor(std::move(bucket.key), aggregations[i]);
      same.count += bucket.count;
      MergeAggregates(aggregations[i].children, std::move(bucket.children), same.children);
    }
  }
}

absl::Status FinishAggregates(const std::vector<Aggregation>& aggregations,
                              std::vector<Aggregate>& results) {
  size_t bucket_count = 0;
  return Finish(aggregations, results, bucket_count);
}

}  // namespace ordex
