#include "proxy/order_search.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <set>

#include "base/gather.h"
#include "base/hash.h"
#include "cluster/routing.h"
#include "index/query/field_queries.h"
#include "proxy/hit_merger.h"
#include "proxy/sql/aggregation_report.h"
#include "proxy/sql/recent_reports.h"
#include "proxy/sql/views.h"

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

size_t CountItems(const std::vector<ShardHits>& shards) {
  size_t count = 0;
  for (const ShardHits& shard : shards) {
    count += shard.hits.size();
    for (const Aggregate& aggregate : shard.aggregates) count += aggregate.buckets.size();
  }
  return count;
}

Future<absl::StatusOr<std::vector<ShardHits>>> SearchShards(const Services& services,
                                                            const IndexView& index,
                                                            const std::vector<ShardId>& shards,
                                                            const SearchRequest& request,
                                                            Span known_page) {
  std::vector<Future<absl::StatusOr<ShardHits>>> searches;
  searches.reserve(shards.size());
  for (const ShardId shard : shards)
    searches.push_back(services.shards.Search(index.TargetOn(shard), request, known_page));
  return Gather(std::move(searches));
}

// The same for a request with aggregations, which a view may answer.
Future<absl::StatusOr<std::vector<ShardHits>>> AggregateOnShards(
    const Services& services, const IndexView& index, const std::vector<ShardId>& targets,
    SearchRequest& request, Span known_page) {
  const auto start = std::chrono::steady_clock::now();
  const bool is_confined = request.merchants.has_value();
  std::optional<AggregationReport> report;
  std::optional<ChosenView> view;
  if (!index.map().views.empty()) report = AggregationReport::Of(index.schema(), request);
  if (report) view = ChooseView(index, report->report(), is_confined);
  if (view)
    request.report = std::make_shared<ReportRequest>(ReportRequest{.view = std::move(view->use)});
  auto searched = SearchShards(services, index, targets, request, known_page);
  CO_ASSIGN_OR_RETURN(std::vector<ShardHits> shards, co_await searched);
  for (ShardHits& shard : shards) {
    if (!report || !shard.is_from_view) continue;
    if (shard.report.size() > kMaxBytesOnEventLoop / 2) co_await ResumeOn(services.workers);
    CO_RETURN_IF_ERROR(report->Unfold(shard));
  }
  if (const auto time = std::chrono::steady_clock::now() - start;
      !view && time > RecentReports::kLeastTime) {
    if (!report) report = AggregationReport::Of(index.schema(), request);
    if (report) services.recent.Note(index, report->report(), is_confined, time);
  }
  co_return shards;
}

void AddUp(const std::vector<Aggregation>& aggregations, std::vector<ShardHits>& shards,
           OrderPage& page) {
  page.aggregates = shards.empty() ? std::vector<Aggregate>(aggregations.size())
                                   : std::move(shards[0].aggregates);
  for (size_t i = 0; i < shards.size(); ++i) {
    page.served_by =
        i == 0 ? shards[i].served_by() : std::max(page.served_by, shards[i].served_by());
    page.total += shards[i].total;
    page.max_score = std::max(page.max_score, shards[i].max_score);
    if (i > 0) MergeAggregates(aggregations, std::move(shards[i].aggregates), page.aggregates);
  }
}

}  // namespace

std::vector<ShardId> ShardsFor(const IndexView& index, const OrderSearch& search) {
  if (!index.exists()) return {};
  // Its orders may have moved since, but not out of the view.
  if (index.pin() != nullptr) return index.pin()->shards;
  if (search.routing.empty())
    return ShardsToSearch(index.map(), search.request.merchants,
                          ReachesCold(index, search.request.query));
  std::set<ShardId> shards;
  for (const std::string& value : search.routing)
    shards.insert(HomeOfDocument(index.map(), value, {}));
  return {shards.begin(), shards.end()};
}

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
  const bool descending = schema.is_order_index() && sort.back().descending;
  for (const ColumnRef column :
       {kIdColumn, schema.is_order_index() ? kMerchantColumn : kRoutingColumn}) {
    if (std::ranges::contains(sort, column, &SortKey::column)) continue;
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

  const std::vector<ShardId> targets = ShardsFor(index, search);
  for (Aggregation& aggregation : request.aggregations)
    aggregation.is_final = targets.size() == 1 && search.finishes_aggregates &&
                           !aggregation.is_wanted && aggregation.min_count == 1 &&
                           aggregation.key_parts == 0;
  // Several shards may each have a hit of one group, which is read and then dropped.
  const bool may_repeat = request.collapse && targets.size() > 1;
  const Span known_page =
      search.size > 0 && (targets.size() == 1 || (search.in_one_trip && search.offset == 0))
          ? Span{search.offset, search.offset + search.size}
          : Span();
  const bool aggregates = !request.aggregations.empty() && index.pin() == nullptr;
  if (aggregates && search.uses_cache && search.size == 0)
    request.cache_scope = CacheScopeOf(index.caller());
  auto searched = aggregates ? AggregateOnShards(services, index, targets, request, known_page)
                             : SearchShards(services, index, targets, request, known_page);
  CO_ASSIGN_OR_RETURN(std::vector<ShardHits> shards, co_await searched);
  if (CountItems(shards) > kMaxItemsOnEventLoop) co_await ResumeOn(services.workers);

  OrderPage page{.shard_count = shards.size()};
  AddUp(request.aggregations, shards, page);
  if (search.finishes_aggregates)
    CO_RETURN_IF_ERROR(FinishAggregates(request.aggregations, page.aggregates));
  MergedHits merged = may_repeat ? MergeGroups(request.sort, shards, search.offset + search.size)
                                 : MergeHits(request.sort, shards, search.offset, search.size);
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
  absl::flat_hash_set<Value> groups;
  for (const uint32_t shard : merged.shard_of_hit) {
    const uint32_t next = used[shard]++;
    SortValues& values = shards[shard].hits[merged.taken[shard].begin + next];
    if (may_repeat && (!groups.insert(values.back()).second || groups.size() <= search.offset))
      continue;
    page.sort_values.push_back(std::move(values));
    page.orders.push_back(std::move(orders[shard][next]));
  }
  co_return page;
}

Future<absl::StatusOr<std::vector<ShardHits>>> SearchShardsOf(const Services& services,
                                                              const IndexView& index,
                                                              const OrderSearch& search) {
  return SearchShards(services, index, ShardsFor(index, search), search.request, {});
}

std::string CacheScopeOf(const Caller& caller) {
  if (caller.is_admin()) return "admin";
  uint64_t hash = 0;
  for (const std::string& merchant : caller.merchants().value_or(std::vector<std::string>()))
    hash = StableHash(merchant, hash);
  return fmt::format("{} {}", caller.key()->scopes, hash);
}

Future<absl::StatusOr<OrderScan>> ScanOrders(const Services& services, const IndexView& index,
                                             OrderSearch& search) {
  CO_RETURN_IF_ERROR(Confine(index, search.request));
  search.request.is_scan = true;
  const std::vector<ShardId> targets = ShardsFor(index, search);
  auto searched = SearchShards(services, index, targets, search.request, {});
  CO_ASSIGN_OR_RETURN(std::vector<ShardHits> shards, co_await searched);
  OrderScan scan;
  for (size_t i = 0; i < targets.size(); ++i) {
    scan.readers.push_back(std::move(shards[i].reader));
    scan.positions[targets[i]] = shards[i].position;
  }
  co_return scan;
}

Future<absl::StatusOr<std::vector<StoredOrder>>> ReadSome(OrderScan& scan, uint32_t count,
                                                          bool with_source) {
  std::vector<StoredOrder> orders;
  while (orders.empty() && !scan.readers.empty()) {
    auto read = scan.readers.front()->Read({0, count}, with_source);
    CO_ASSIGN_OR_RETURN(orders, co_await read);
    if (!orders.empty()) scan.readers.push_back(std::move(scan.readers.front()));
    scan.readers.pop_front();
  }
  co_return orders;
}

}  // namespace ordex
