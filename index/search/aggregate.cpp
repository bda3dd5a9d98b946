#include "index/search/aggregate.h"

#include <algorithm>

namespace ordex {

Bucket& Aggregate::BucketFor(Value key, const Aggregation& aggregation) {
  const auto [position, is_new] = positions.try_emplace(key, buckets.size());
  if (is_new)
    buckets.push_back({std::move(key), 0, std::vector<Aggregate>(aggregation.children.size())});
  return buckets[position->second];
}

void Aggregate::OfferHit(SortValues hit, const Aggregation& aggregation) {
  const auto place =
      std::ranges::upper_bound(hits, hit, [&](const SortValues& a, const SortValues& b) {
        return CompareSortValues(aggregation.sort, a, b) < 0;
      });
  hits.insert(place, std::move(hit));
  if (hits.size() > aggregation.size) hits.pop_back();
}

size_t Aggregate::KeepFirstPage(const Aggregation& aggregation) {
  // One more, as all of the first key may have been on the page before.
  const size_t kept = size_t{aggregation.size} + 1;
  if (buckets.size() <= kept) return 0;
  std::ranges::nth_element(buckets, buckets.begin() + static_cast<ptrdiff_t>(kept),
                           [&](const Bucket& a, const Bucket& b) {
                             return aggregation.order[0].descending ? b.key < a.key : a.key < b.key;
                           });
  const size_t dropped = buckets.size() - kept;
  buckets.resize(kept);
  positions.clear();
  for (const Bucket& bucket : buckets) positions.try_emplace(bucket.key, positions.size());
  return dropped;
}

std::optional<long double> Aggregate::Metric(Aggregation::Kind kind, ColumnRef column) const {
  using enum Aggregation::Kind;
  const bool is_float = column.kind == ValueKind::kFloat;
  const long double sum = is_float ? float_sum : static_cast<long double>(integer_sum);
  if (kind == kCardinality) return buckets.size() + value_count;
  if (kind == kValueCount) return value_count;
  if (kind == kSum) return sum;
  if (value_count == 0) return std::nullopt;
  if (kind == kAverage) return sum / value_count;
  const int64_t extreme = kind == kMin ? min : max;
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
    for (SortValues& hit : from[i].hits) sum.OfferHit(std::move(hit), aggregations[i]);
    for (Bucket& bucket : from[i].buckets) {
      Bucket& same = sum.BucketFor(std::move(bucket.key), aggregations[i]);
      same.count += bucket.count;
      MergeAggregates(aggregations[i].children, std::move(bucket.children), same.children);
    }
  }
}

}  // namespace ordex
