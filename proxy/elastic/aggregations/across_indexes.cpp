#include "proxy/elastic/aggregations/across_indexes.h"

#include <algorithm>

#include "base/text.h"

namespace ordex {
namespace {

using Aggregations = std::vector<Aggregation>;

size_t CountMapped(const Aggregations& aggregations) {
  size_t count = 0;
  for (const Aggregation& aggregation : aggregations)
    count +=
        (aggregation.column.id != kAbsentColumn.id ? 1 : 0) + CountMapped(aggregation.children);
  return count;
}

absl::Status Reconcile(Aggregations& lead, const Aggregations& other) {
  const auto kind_of = [](const SortKey& key) { return key.column.kind; };
  for (size_t i = 0; i < lead.size(); ++i) {
    const bool has_values = other[i].column.id != kAbsentColumn.id || other[i].missing.index() != 0;
    if ((has_values && other[i].column.kind != lead[i].column.kind) ||
        !std::ranges::equal(lead[i].sort, other[i].sort, {}, kind_of, kind_of))
      return BadArgument(
          "the aggregation {} reads a field that the indexes map with different types",
          Quoted(lead[i].name));
    if (std::vector<Value>& terms = lead[i].known_terms; !other[i].known_terms.empty()) {
      const auto by_key =
          std::ranges::find(lead[i].order, Aggregation::Order::By::kKey, &Aggregation::Order::by);
      terms.insert(terms.end(), other[i].known_terms.begin(), other[i].known_terms.end());
      std::ranges::sort(terms);
      if (by_key != lead[i].order.end() && by_key->descending) std::ranges::reverse(terms);
    }
    RETURN_IF_ERROR(Reconcile(lead[i].children, other[i].children));
  }
  return absl::OkStatus();
}

void TagHits(std::vector<Aggregate>& results, int64_t position) {
  for (Aggregate& result : results) {
    for (SortValues& hit : result.hits) hit.emplace_back(position);
    for (Bucket& bucket : result.buckets) TagHits(bucket.children, position);
  }
}

}  // namespace

absl::StatusOr<size_t> AddUpIndexes(const std::vector<IndexAggregates>& indexes) {
  const auto lead = std::ranges::max_element(
      indexes, {}, [](const IndexAggregates& index) { return CountMapped(*index.aggregations); });
  for (auto index = indexes.begin(); index != indexes.end(); ++index)
    TagHits(*index->results, index - indexes.begin());
  for (const IndexAggregates& index : indexes) {
    if (&index == &*lead) continue;
    RETURN_IF_ERROR(Reconcile(*lead->aggregations, *index.aggregations));
    MergeAggregates(*lead->aggregations, std::move(*index.results), *lead->results);
  }
  return lead - indexes.begin();
}

}  // namespace ordex
