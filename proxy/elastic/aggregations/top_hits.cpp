#include <algorithm>

#include "proxy/elastic/aggregations/kinds.h"
#include "proxy/elastic/aggregations/parser.h"
#include "proxy/elastic/hit_details.h"
#include "proxy/order_lookup.h"

namespace ordex {
namespace {

using OrderKey = std::pair<std::string, std::string>;

// A complete sort has both the merchant and the id.
OrderKey KeyOf(const Aggregation& aggregation, const SortValues& hit) {
  OrderKey key;
  for (size_t i = 0; i < aggregation.sort.size(); ++i) {
    const ColumnRef column = aggregation.sort[i].column;
    const auto* text = std::get_if<std::string>(&hit[i]);
    if (text != nullptr && column == kIdColumn) key.second = *text;
    if (text != nullptr && (column == kMerchantColumn || column == kRoutingColumn))
      key.first = *text;
  }
  return key;
}

size_t SourceOf(const Aggregation& aggregation, const SortValues& hit) {
  return hit.size() > aggregation.sort.size() ? std::get<int64_t>(hit.back()) : 0;
}

void ListOrders(const std::vector<Aggregation>& aggregations, const std::vector<Aggregate>& results,
                Presentation& presentation) {
  for (size_t i = 0; i < aggregations.size(); ++i) {
    if (aggregations[i].kind == Aggregation::Kind::kTopHits) {
      for (const SortValues& hit : results[i].hits)
        presentation.sources[SourceOf(aggregations[i], hit)].orders[KeyOf(aggregations[i], hit)];
    }
    for (const Bucket& bucket : results[i].buckets)
      ListOrders(aggregations[i].last_part().children, bucket.children, presentation);
  }
}

void WriteTopHits(size_t number, const Field* nested, size_t offset, const Shown& shown) {
  const Aggregate& result = shown.result;
  const TopHitSource& first = shown.presentation.sources[0];
  const float max_score = first.context.uniform_score >= 0
                              ? first.context.uniform_score
                              : static_cast<float>(FromSortableBits(result.max));
  JsonWriter& out = shown.out.Key("hits").BeginObject();
  (*first.writers)[number].WriteSummary(
      {.total_as_integer = first.context.total_as_integer}, result.value_count,
      result.hits.empty() ? std::nullopt : std::optional(max_score), out);
  out.Key("hits").BeginArray();
  const size_t item_position =
      std::ranges::find(shown.aggregation.sort, kItemColumn, &SortKey::column) -
      shown.aggregation.sort.begin();
  for (size_t i = offset; i < result.hits.size() && out.mark().size <= kMaxFetchBytes; ++i) {
    const SortValues& hit = result.hits[i];
    const TopHitSource& source = shown.presentation.sources[SourceOf(shown.aggregation, hit)];
    const std::shared_ptr<StoredOrder>& stored = source.orders.at(KeyOf(shown.aggregation, hit));
    // The order, or its item, may have gone since the search.
    if (stored == nullptr) continue;
    SingleOrder order(source.context.index->schema(), *stored);
    if (nested != nullptr &&
        std::get<int64_t>(hit[item_position]) >=
            order.LevelOf(source.context.index->schema().Find(nested->path)).RowsOf({0, 1}).end)
      continue;
    (*source.writers)[number].WriteMembers(source.context, order, hit, out.BeginObject());
    if (nested == nullptr)
      source.context.details->WriteInnerHits(source.context, order, nullptr, 0, "", out);
    out.EndObject();
  }
  out.EndArray().EndObject();
}

}  // namespace

absl::Status ReadTopHits(const Json& json, const Draft& draft) {
  RETURN_IF_ERROR(ExpectMembers(json, json.key,
                                {"from", "size", "sort", "_source", "fields", "docvalue_fields",
                                 "highlight", "version", "seq_no_primary_term", "track_scores"}));
  ASSIGN_OR_RETURN(const Span page, ReadInnerPage(json));
  ASSIGN_OR_RETURN(HitWriter hits, HitWriter::Read(draft.scope, json, {}));
  if (std::ranges::count(hits.given_sort(), kPlaceColumn, &SortKey::column) > 0)
    return BadArgument("[top_hits] cannot be sorted by [_doc] in a scroll or a point in time");
  draft.aggregation.size = page.end;
  draft.aggregation.sort = hits.ChooseSort(draft.scope.index.schema(), true);
  draft.presenter.write = [number = draft.top_hits.size(), nested = draft.scope.nested,
                           page](const Shown& shown) {
    WriteTopHits(number, nested, page.begin, shown);
  };
  draft.top_hits.push_back(std::move(hits));
  return absl::OkStatus();
}

Future<absl::Status> FetchTopHits(const Services& services,
                                  const std::vector<Aggregation>& aggregations,
                                  const std::vector<Aggregate>& results,
                                  Presentation& presentation) {
  ListOrders(aggregations, results, presentation);
  size_t count = 0;
  for (TopHitSource& source : presentation.sources) {
    count += source.orders.size();
    if (count > kMaxBuckets)
      co_return Error(Fault::kTooManyBuckets, "the aggregations give more than {} top hits",
                      kMaxBuckets);
    std::vector<GetRequest::Key> keys;
    keys.reserve(source.orders.size());
    for (const auto& [key, order] : source.orders) keys.push_back({key.first, key.second});
    CO_ASSIGN_OR_RETURN(const std::vector<Lookup> found,
                        co_await GetOrders(services, *source.context.index, keys));
    auto lookup = found.begin();
    for (auto& [key, order] : source.orders) {
      CO_ASSIGN_OR_RETURN(order, *lookup++);
    }
  }
  co_return absl::OkStatus();
}

}  // namespace ordex
