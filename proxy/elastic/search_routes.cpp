#include <array>
#include <chrono>

#include "base/json_read.h"
#include "proxy/elastic/aggregation_reply.h"
#include "proxy/elastic/elastic_routes.h"
#include "proxy/elastic/search_parser.h"
#include "proxy/sort_values.h"

namespace ordex {
namespace {

using Clock = std::chrono::steady_clock;

void WriteShards(const OrderPage& page, JsonWriter& out) {
  const auto count = static_cast<int64_t>(page.shard_count);
  out.Key("_shards").BeginObject().Key("total").Integer(count).Key("successful").Integer(count);
  out.Raw(R"("skipped":0,"failed":0)").EndObject();
}

void WriteTotal(const ElasticSearch& search, int64_t total, JsonWriter& out) {
  if (search.total_as_integer) {
    out.Key("total").Integer(search.total_up_to < 0 ? -1 : total);
  } else if (search.total_up_to >= 0) {
    out.Key("total").BeginObject().Key("value").Integer(std::min(total, search.total_up_to));
    out.Key("relation").String(total > search.total_up_to ? "gte" : "eq").EndObject();
  }
}

void WriteHits(std::string_view index, const ElasticSearch& search, const OrderPage& page,
               JsonWriter& out) {
  const bool is_sorted = search.sort_key_count > 0;
  const std::span sort_keys = std::span(search.search.request.sort).first(search.sort_key_count);
  std::string opening;
  JsonWriter(opening).Key("_index").String(index).Key("_score").Raw(is_sorted ? "null" : "1.0");

  out.Key("hits").BeginObject();
  WriteTotal(search, static_cast<int64_t>(page.total), out);
  out.Key("max_score")
      .Raw(is_sorted || page.orders.empty() ? "null" : "1.0")
      .Key("hits")
      .BeginArray();
  for (size_t i = 0; i < page.orders.size(); ++i) {
    const StoredOrder& order = page.orders[i];
    out.BeginObject().Raw(opening).Key("_id").String(order.id);
    if (!order.merchant.empty()) out.Key("_routing").String(order.merchant);
    if (search.with_version) out.Key("_version").Integer(order.stamp.version);
    if (search.with_seq_no)
      out.Key("_seq_no").Integer(order.stamp.seq).Key("_primary_term").Integer(order.stamp.term);
    if (search.source) WriteSource(order.source, *search.source, out.Key("_source"));
    if (is_sorted) WriteSortValues(sort_keys, page.sort_values[i], out.Key("sort"));
    out.EndObject();
  }
  out.EndArray().EndObject();
}

Reply Search(const Call& call) {
  constexpr size_t kBytesAroundHit = 200;
  const Clock::time_point start = Clock::now();
  CO_RETURN_IF_ERROR(ExpectOneIndex(call.path[0]));
  CO_ASSIGN_OR_RETURN(const IndexView index, IndexView::Open(call.map, call.path[0], call.caller));
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* request, call.ParseBody(json));
  CO_ASSIGN_OR_RETURN(ElasticSearch search, ParseSearch(index, *request, call.target));
  CO_ASSIGN_OR_RETURN(const OrderPage page,
                      co_await SearchOrders(call.services, index, search.search));
  const size_t bytes = page.source_bytes() + (kBytesAroundHit * (page.orders.size() + 4));
  if (bytes > kMaxBytesOnEventLoop) co_await ResumeOn(call.services.workers);

  std::string body;
  body.reserve(bytes);
  JsonWriter out(body);
  out.BeginObject()
      .Key("took")
      .Integer((Clock::now() - start) / std::chrono::milliseconds(1))
      .Raw(R"("timed_out":false)");
  WriteShards(page, out);
  WriteHits(call.path[0], search, page, out);
  if (!page.aggregates.empty()) {
    WriteAggregations(search.search.request.aggregations, page.aggregates,
                      out.Key("aggregations").BeginObject());
    out.EndObject();
  }
  out.EndObject();
  co_return JsonResponse(std::move(body));
}

Reply Count(const Call& call) {
  CO_RETURN_IF_ERROR(ExpectOneIndex(call.path[0]));
  CO_ASSIGN_OR_RETURN(const IndexView index, IndexView::Open(call.map, call.path[0], call.caller));
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* request, call.ParseBody(json));
  if (!request->is_null()) CO_RETURN_IF_ERROR(ExpectMembers(*request, "count", {"query"}));
  CO_ASSIGN_OR_RETURN(ElasticSearch search, ParseSearch(index, *request, call.target));
  search.search.size = 0;
  CO_ASSIGN_OR_RETURN(const OrderPage page,
                      co_await SearchOrders(call.services, index, search.search));
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("count").Integer(static_cast<int64_t>(page.total));
  WriteShards(page, out);
  out.EndObject();
  co_return JsonResponse(std::move(body));
}

// There is no cache to bypass and only one copy that serves, so request_cache and preference ask
// for what always holds.
constexpr std::array kRoutes = {
    Route{"GET POST", "/{}/_search", Access::kRead, Search,
          "routing request_cache preference size from sort track_total_hits rest_total_hits_as_int "
          "version "
          "seq_no_primary_term _source _source_includes _source_excludes"},
    Route{"GET POST", "/{}/_count", Access::kRead, Count, "routing preference"},
};

}  // namespace

std::span<const Route> SearchRoutes() { return kRoutes; }

}  // namespace ordex
