#include <algorithm>

#include "proxy/elastic/aggregations/kinds.h"
#include "proxy/elastic/aggregations/parser.h"
#include "proxy/elastic/hit_writer.h"
#include "proxy/order_lookup.h"

namespace ordex {
namespace {

using OrderKey = std::pair<std::string, std::string>;

// A complete sort has both the merchant and the id.
OrderKey KeyOf(const Aggregation& aggregation, const SortValues& hit) {
  OrderKey key;
  for (size_t i = 0; i < hit.size(); ++i) {
    const ColumnRef column = aggregation.sort[i].column;
    const auto* text = std::get_if<std::string>(&hit[i]);
    if (text != nullptr && column == kIdColumn) key.second = *text;
    if (text != nullptr && (column == kMerchantColumn || column == kRoutingColumn))
      key.first = *text;
  }
  return key;
}

void ListOrders(const std::vector<Aggregation>& aggregations, const std::vector<Aggregate>& results,
                Presentation& presentation) {
  for (size_t i = 0; i < aggregations.size(); ++i) {
    if (aggregations[i].kind == Aggregation::Kind::kTopHits) {
      for (const SortValues& hit : results[i].hits)
        presentation.orders[KeyOf(aggregations[i], hit)];
    }
    for (const Bucket& bucket : results[i].buckets)
      ListOrders(aggregations[i].last_part().children, bucket.children, presentation);
  }
}

void WriteTopHits(const HitWriter& hits, size_t offset, const Shown& shown) {
  const Aggregate& result = shown.result;
  const float uniform_score = shown.presentation.uniform_score;
  JsonWriter& out = shown.out.Key("hits").BeginObject();
  out.Key("total")
      .BeginObject()
      .Key("value")
      .Integer(static_cast<int64_t>(result.value_count))
      .Raw(R"("relation":"eq")")
      .EndObject();
  hits.WriteMaxScore(
      !result.hits.empty(),
      uniform_score >= 0 ? uniform_score : static_cast<float>(FromSortableBits(result.max)), out);
  out.Key("hits").BeginArray();
  for (size_t i = offset; i < result.hits.size(); ++i) {
    // It is null if the order was deleted since the search.
    if (const auto& order =
            shown.presentation.orders.at(KeyOf(shown.aggregation, result.hits[i]))) {
      hits.WriteMembers(shown.presentation.index_name, *order, result.hits[i], uniform_score,
                        out.BeginObject());
      out.EndObject();
    }
  }
  out.EndArray().EndObject();
}

}  // namespace

absl::Status ReadTopHits(const Json& json, const Draft& draft) {
  constexpr int64_t kMaxHits = 100;
  RETURN_IF_ERROR(ExpectMembers(json, json.key,
                                {"from", "size", "sort", "_source", "fields", "docvalue_fields",
                                 "version", "seq_no_primary_term", "track_scores"}));
  if (draft.scope.nested != nullptr)
    return BadArgument(
        "[top_hits] is not supported inside [nested]; put it inside [reverse_nested]");
  ASSIGN_OR_RETURN(const int64_t offset, ReadInteger(json["from"], 0, 0, kMaxHits));
  ASSIGN_OR_RETURN(const int64_t size, ReadInteger(json["size"], 3, 0, kMaxHits - offset));
  ASSIGN_OR_RETURN(HitWriter hits, HitWriter::Read(draft.scope.index, json, {}));
  draft.aggregation.size = offset + size;
  draft.aggregation.sort = hits.ChooseSort(draft.scope.index.schema(), true);
  draft.presenter.write = [hits, offset](const Shown& shown) { WriteTopHits(hits, offset, shown); };
  return absl::OkStatus();
}

bool HasTopHits(const std::vector<Aggregation>& aggregations) {
  return std::ranges::any_of(aggregations, [](const Aggregation& aggregation) {
    return aggregation.kind == Aggregation::Kind::kTopHits || HasTopHits(aggregation.children);
  });
}

Future<absl::Status> FetchTopHits(const Services& services, const IndexView& index,
                                  const std::vector<Aggregation>& aggregations,
                                  const std::vector<Aggregate>& results,
                                  Presentation& presentation) {
  ListOrders(aggregations, results, presentation);
  if (presentation.orders.size() > kMaxBuckets)
    co_return Error(Fault::kTooManyBuckets, "the aggregations give more than {} top hits",
                    kMaxBuckets);
  std::vector<GetRequest::Key> keys;
  keys.reserve(presentation.orders.size());
  for (const auto& [key, order] : presentation.orders) keys.push_back({key.first, key.second});
  CO_ASSIGN_OR_RETURN(const std::vector<Lookup> found, co_await GetOrders(services, index, keys));
  auto lookup = found.begin();
  for (auto& [key, order] : presentation.orders) {
    CO_ASSIGN_OR_RETURN(order, *lookup++);
  }
  co_return absl::OkStatus();
}

}  // namespace ordex
