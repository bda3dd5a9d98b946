#include "proxy/order_search.h"

#include <algorithm>
#include <set>

#include "base/gather.h"
#include "cluster/routing.h"
#include "index/query/field_queries.h"
#include "proxy/hit_merger.h"

namespace ordex {
namespace {

// Merging more hits or buckets than this is moved off the event loop.
constexpr size_t kMaxItemsOnEventLoop = 2000;

bool ReachesCold(const IndexView& index, const Query& query) {
  const std::optional<int64_t> bound = index.entry().archived_before;
  return bound && std::ranges::none_of(Conjuncts(query), [&](const Query* clause) {
           const auto* range = clause->As<NumberRangeQuery>();
           return range != nullptr && range->column == index.schema().time_column() &&
                  range->low >= *bound;
         });
}

std::vector<ShardId> ShardsFor(const IndexView& index, const OrderSearch& search) {
  if (!index.exists()) return {};
  if (search.routing.empty())
    return ShardsToSearch(index.map(), search.request.merchants,
                          ReachesCold(index, search.request.query));
  std::set<ShardId> shards;
  for (const std::string& value : search.routing)
    shards.insert(HomeOfDocument(index.map(), value, {}));
  return {shards.begin(), shards.end()};
}

size_t CountItems(const std::vector<ShardHits>& shards) {
  size_t count = 0;
  for (const ShardHits& shard : shards) {
    count += shard.hits.size();
    for (const Aggregate& aggregate : shard.aggregates) count += aggregate.buckets.size();
  }
  return count;
}

absl::Status AddUp(const std::vector<Aggregation>& aggregations, std::vector<ShardHits>& shards,
                   OrderPage& page) {
  page.aggregates = shards.empty() ? std::vector<Aggregate>(aggregations.size())
                                   : std::move(shards[0].aggregates);
  for (size_t i = 0; i < shards.size(); ++i) {
    page.total += shards[i].total;
    page.max_score = std::max(page.max_score, shards[i].max_score);
    if (i > 0) MergeAggregates(aggregations, std::move(shards[i].aggregates), page.aggregates);
  }
  return FinishAggregates(aggregations, page.aggregates);
}

}  // namespace

absl::Status Confine(const IndexView& index, SearchRequest& request) {
  const size_t clauses =
      CountClauses(request.query) + (request.post_filter ? CountClauses(*request.post_filter) : 0);
  if (clauses > kMaxClauses)
    return BadArgument("the query has {} clauses; the most allowed is {}", clauses, kMaxClauses);
  if (!index.schema().is_order_index()) return absl::OkStatus();
  if (request.merchants) {
    for (const std::string& merchant : *request.merchants)
      RETURN_IF_ERROR(index.caller().CheckMerchant(merchant));
  } else {
    request.merchants = index.caller().merchants();
  }
  request.merchants = NarrowMerchants(request.query, std::move(request.merchants));
  return absl::OkStatus();
}

size_t OrderPage::source_bytes() const {
  size_t bytes = 0;
  for (const StoredOrder& order : orders) bytes += order.source.size();
  return bytes;
}

void CompleteSort(const Schema& schema, std::vector<SortKey>& sort) {
  if (sort.empty() && schema.is_order_index()) {
    sort.push_back({.column = schema.time_column(), .type = FieldType::kDate, .descending = true});
  }
  const bool descending = !sort.empty() && sort.back().descending;
  for (const ColumnRef column :
       {kIdColumn, schema.is_order_index() ? kMerchantColumn : kRoutingColumn}) {
    if (std::ranges::find(sort, column, &SortKey::column) != sort.end()) continue;
    sort.push_back({.column = column, .type = FieldType::kKeyword, .descending = descending});
  }
}

Future<absl::StatusOr<OrderPage>> SearchOrders(const Services& services, const IndexView& index,
                                               OrderSearch& search) {
  SearchRequest& request = search.request;
  CO_RETURN_IF_ERROR(Confine(index, request));
  CompleteSort(index.schema(), request.sort);
  request.limit =
      search.size == 0 ? 0 : search.offset + search.size + 1;  // One more shows if there are more.

  std::vector<Future<absl::StatusOr<ShardHits>>> searches;
  const std::vector<ShardId> targets = ShardsFor(index, search);
  const Span known_page = targets.size() == 1 || (search.in_one_trip && search.offset == 0)
                              ? Span{search.offset, search.offset + search.size}
                              : Span();
  searches.reserve(targets.size());
  for (const ShardId shard : targets)
    searches.push_back(services.shards.Search(index.TargetOn(shard), request, known_page));
  auto searched = Gather(std::move(searches));
  CO_ASSIGN_OR_RETURN(std::vector<ShardHits> shards, co_await searched);
  if (CountItems(shards) > kMaxItemsOnEventLoop) co_await ResumeOn(services.workers);

  OrderPage page{.shard_count = shards.size()};
  CO_RETURN_IF_ERROR(AddUp(request.aggregations, shards, page));
  MergedHits merged = MergeHits(request.sort, shards, search.offset, search.size);
  page.has_more = merged.has_more;
  if (merged.shard_of_hit.empty()) co_return page;

  std::vector<Future<absl::StatusOr<std::vector<StoredOrder>>>> reads;
  reads.reserve(shards.size());
  for (size_t i = 0; i < shards.size(); ++i)
    reads.push_back(shards[i].reader->Read(merged.taken[i], search.with_source));
  auto read = Gather(std::move(reads));
  CO_ASSIGN_OR_RETURN(std::vector<std::vector<StoredOrder>> orders, co_await read);
  std::vector<uint32_t> used(shards.size());
  page.orders.reserve(merged.shard_of_hit.size());
  page.sort_values.reserve(merged.shard_of_hit.size());
  for (const uint32_t shard : merged.shard_of_hit) {
    page.sort_values.push_back(
        std::move(shards[shard].hits[merged.taken[shard].begin + used[shard]]));
    page.orders.push_back(std::move(orders[shard][used[shard]++]));
  }
  co_return page;
}

Future<absl::StatusOr<OrderScan>> ScanOrders(const Services& services, const IndexView& index,
                                             OrderSearch& search) {
  CO_RETURN_IF_ERROR(Confine(index, search.request));
  search.request.is_scan = true;
  const std::vector<ShardId> targets = ShardsFor(index, search);
  std::vector<Future<absl::StatusOr<ShardHits>>> calls;
  calls.reserve(targets.size());
  for (const ShardId shard : targets)
    calls.push_back(services.shards.Search(index.TargetOn(shard), search.request, {}));
  auto gathered = Gather(std::move(calls));
  CO_ASSIGN_OR_RETURN(std::vector<ShardHits> shards, co_await gathered);
  OrderScan scan;
  for (size_t i = 0; i < targets.size(); ++i) scan[targets[i]] = std::move(shards[i]);
  co_return scan;
}

}  // namespace ordex
