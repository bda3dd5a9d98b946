#include <algorithm>

#include "index/search/aggregate.h"

namespace ordex {
namespace {

using Kind = Aggregation::Kind;
using Order = Aggregation::Order;

absl::Status TooManyBuckets() {
  return Error(
      Fault::kTooManyBuckets,
      "the aggregations give more than {} buckets; use a larger interval or a smaller size",
      kMaxBuckets);
}

absl::Status AddEmptyBuckets(const Aggregation& aggregation, Aggregate& result) {
  if (aggregation.kind >= Kind::kFilters) {
    for (int64_t key = 0; key < std::max<int64_t>(std::ssize(aggregation.filters), 1); ++key)
      result.BucketFor(key, aggregation);
    return absl::OkStatus();
  }
  if (aggregation.kind == Kind::kTerms) {
    const size_t enough = result.buckets.size() + aggregation.size;
    for (auto term = aggregation.known_terms.begin();
         term != aggregation.known_terms.end() && result.buckets.size() < enough; ++term)
      result.BucketFor(*term, aggregation);
    return absl::OkStatus();
  }
  int64_t first = aggregation.span_from.value_or(kHighest);
  int64_t last = aggregation.span_to.value_or(kLowest);
  for (const Bucket& bucket : result.buckets) {
    first = std::min(first, std::get<int64_t>(bucket.key));
    last = std::max(last, std::get<int64_t>(bucket.key));
  }
  for (int64_t start = first; start <= last; start = aggregation.KeyAfter(start)) {
    result.BucketFor(start, aggregation);
    if (result.buckets.size() > kMaxBuckets) return TooManyBuckets();
  }
  return absl::OkStatus();
}

std::optional<long double> RankOf(const Aggregation& parent, const Bucket* bucket,
                                  const Order& order) {
  const Aggregation* aggregation = &parent;
  for (const uint32_t child : order.path) {
    aggregation = &aggregation->children[child];
    static const Aggregate kEmpty;
    const Aggregate& result = bucket != nullptr ? bucket->children[child] : kEmpty;
    if (!aggregation->makes_buckets()) return result.Metric(order.metric, aggregation->column);
    bucket = result.buckets.empty() ? nullptr : result.buckets.data();
  }
  return bucket != nullptr ? bucket->count : 0;
}

// A key with parts, against another. Negative if `a` comes first.
int CompareParts(const Aggregation& aggregation, const SortValues& a, const SortValues& b) {
  const Aggregation* part = &aggregation;
  for (size_t i = 0; i < a.size(); ++i, part = part->children.data()) {
    if (a[i] != b[i])
      return (a[i] < b[i]) != (aggregation.is_paged && part->order[0].descending) ? -1 : 1;
  }
  return 0;
}

// Gives `flat` a bucket for each path through the parts, whose key is its position in `flat.hits`.
void Flatten(Aggregate& result, uint32_t parts, SortValues& key, Aggregate& flat) {
  for (Bucket& bucket : result.buckets) {
    key.push_back(bucket.key);
    if (parts > 1) {
      Flatten(bucket.children[0], parts - 1, key, flat);
    } else {
      flat.buckets.emplace_back(std::move(bucket)).key.emplace<int64_t>(std::ssize(flat.hits));
      flat.hits.push_back(key);
    }
    key.pop_back();
  }
}

class BucketOrder {
 public:
  BucketOrder(const Aggregation& aggregation, const Aggregate& result)
      : aggregation_(aggregation), result_(result) {}

  bool operator()(const Bucket& a, const Bucket& b) const {
    if (aggregation_.is_paged) return KeyPrecedes(a, b);
    for (const Order& order : aggregation_.order) {
      if (order.by == Order::By::kKey)
        return order.descending ? KeyPrecedes(b, a) : KeyPrecedes(a, b);
      const std::optional<long double> x = RankOf(aggregation_.last_part(), &a, order);
      const std::optional<long double> y = RankOf(aggregation_.last_part(), &b, order);
      if (x != y) return x && y ? (*x < *y) != order.descending : x.has_value();
    }
    return KeyPrecedes(a, b);
  }

  [[nodiscard]] const SortValues& PartsOf(const Bucket& bucket) const {
    return result_.hits[std::get<int64_t>(bucket.key)];
  }

 private:
  [[nodiscard]] bool KeyPrecedes(const Bucket& a, const Bucket& b) const {
    return aggregation_.key_parts == 0 ? a.key < b.key
                                       : CompareParts(aggregation_, PartsOf(a), PartsOf(b)) < 0;
  }

  const Aggregation& aggregation_;
  const Aggregate& result_;
};

// In a gap, which is an empty step of a histogram, Elasticsearch lists no terms at all.
absl::Status Finish(const std::vector<Aggregation>& aggregations, std::vector<Aggregate>& results,
                    bool in_gap, size_t& bucket_count);

absl::Status FinishBuckets(const Aggregation& aggregation, Aggregate& result, bool in_gap,
                           size_t& bucket_count) {
  if (aggregation.min_count == 0 && !(in_gap && aggregation.kind == Kind::kTerms))
    RETURN_IF_ERROR(AddEmptyBuckets(aggregation, result));
  result.positions.clear();
  if (aggregation.key_parts > 0) {
    Aggregate flat;
    SortValues key;
    Flatten(result, aggregation.key_parts, key, flat);
    result = std::move(flat);
  }
  const BucketOrder precedes(aggregation, result);
  std::vector<Bucket>& buckets = result.buckets;
  std::erase_if(buckets, [&](const Bucket& bucket) {
    return (aggregation.is_wanted && !aggregation.is_wanted(bucket.key)) ||
           (!aggregation.after.empty() &&
            CompareParts(aggregation, precedes.PartsOf(bucket), aggregation.after) <= 0);
  });
  std::erase_if(buckets,
                [&](const Bucket& bucket) { return bucket.count < aggregation.min_count; });
  const auto cut =
      buckets.begin() + static_cast<ptrdiff_t>(std::min<size_t>(aggregation.size, buckets.size()));
  std::nth_element(buckets.begin(), cut, buckets.end(), precedes);
  std::sort(buckets.begin(), cut, precedes);
  for (auto other = cut; other != buckets.end(); ++other) result.value_count += other->count;
  buckets.erase(cut, buckets.end());
  bucket_count += buckets.size();
  if (bucket_count > kMaxBuckets) return TooManyBuckets();
  for (Bucket& bucket : buckets)
    RETURN_IF_ERROR(Finish(aggregation.last_part().children, bucket.children,
                           in_gap || (aggregation.is_histogram() && bucket.count == 0),
                           bucket_count));
  return absl::OkStatus();
}

absl::Status Finish(const std::vector<Aggregation>& aggregations, std::vector<Aggregate>& results,
                    bool in_gap, size_t& bucket_count) {
  for (size_t i = 0; i < aggregations.size(); ++i) {
    if (aggregations[i].makes_buckets())
      RETURN_IF_ERROR(FinishBuckets(aggregations[i], results[i], in_gap, bucket_count));
    if (aggregations[i].kind == Kind::kPercentiles)
      std::ranges::sort(results[i].buckets, {}, &Bucket::key);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status FinishAggregates(const std::vector<Aggregation>& aggregations,
                              std::vector<Aggregate>& results) {
  size_t bucket_count = 0;
  return Finish(aggregations, results, false, bucket_count);
}

bool BucketPrecedes(const Aggregation& aggregation, const Bucket& a, const Bucket& b) {
  static const Aggregate kNoParts;
  return BucketOrder(aggregation, kNoParts)(a, b);
}

}  // namespace ordex
