#include <array>
#include <chrono>

#include "base/json_read.h"
#include "proxy/elastic/aggregations/parser.h"
#include "proxy/elastic/elastic_routes.h"
#include "proxy/elastic/many_entries.h"
#include "proxy/elastic/search_parser.h"
#include "proxy/elastic/term_weights.h"
#include "proxy/errors.h"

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
  out.Key("hits").BeginObject();
  WriteTotal(search, static_cast<int64_t>(page.total), out);
  search.hits.WriteMaxScore(page.total > 0 && search.search.size > 0,
                            search.uniform_score < 0 ? page.max_score : search.uniform_score, out);
  out.Key("hits").BeginArray();
  for (size_t i = 0; i < page.orders.size(); ++i) {
    search.hits.WriteMembers(index, page.orders[i], page.sort_values[i], search.uniform_score,
                             out.BeginObject());
    out.EndObject();
  }
  out.EndArray().EndObject();
}

Future<absl::StatusOr<std::string>> RunSearch(const Call& call, std::string_view name,
                                              const Json& request, const Target& target) {
  constexpr size_t kBytesAroundHit = 200;
  const Clock::time_point start = Clock::now();
  CO_RETURN_IF_ERROR(ExpectOneIndex(name));
  CO_ASSIGN_OR_RETURN(const IndexView index, IndexView::Open(call.map, name, call.caller));
  CO_ASSIGN_OR_RETURN(ElasticSearch search, ParseSearch(index, request, target));
  if (search.search.request.scoring)
    CO_RETURN_IF_ERROR(co_await WeighTerms(call.services, index, search.search));
  CO_ASSIGN_OR_RETURN(const OrderPage page,
                      co_await SearchOrders(call.services, index, search.search));
  std::string body;
  JsonWriter out(body);
  Presentation presentation{out, search.has_typed_keys, name, search.uniform_score};
  const std::vector<Aggregation>& aggregations = search.search.request.aggregations;
  if (HasTopHits(aggregations))
    CO_RETURN_IF_ERROR(
        co_await FetchTopHits(call.services, index, aggregations, page.aggregates, presentation));
  const size_t bytes =
      page.source_bytes() +
      (kBytesAroundHit * (page.orders.size() + 4 + (4 * presentation.orders.size())));
  if (bytes > kMaxBytesOnEventLoop) co_await ResumeOn(call.services.workers);

  body.reserve(bytes);
  out.BeginObject()
      .Key("took")
      .Integer((Clock::now() - start) / std::chrono::milliseconds(1))
      .Raw(R"("timed_out":false)");
  WriteShards(page, out);
  WriteHits(name, search, page, out);
  if (!aggregations.empty()) {
    out.Key("aggregations").BeginObject();
    WriteAggregations(search.presenters, aggregations, page.aggregates, presentation);
    out.EndObject();
  }
  out.EndObject();
  co_return body;
}

Reply Search(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* request, call.ParseBody(json));
  CO_ASSIGN_OR_RETURN(std::string body,
                      co_await RunSearch(call, call.path[0], *request, call.target));
  co_return JsonResponse(std::move(body));
}

absl::Status CheckHeader(const Json& header) {
  return ExpectMembers(header, "_msearch", {"index", "routing", "preference", "request_cache"});
}

Future<absl::StatusOr<std::string>> RunPair(const Call& call, std::string_view head,
                                            std::string_view search) {
  JsonDocument head_json;
  CO_ASSIGN_OR_RETURN(const Json* header, head_json.ParseObject(head));
  CO_RETURN_IF_ERROR(CheckHeader(*header));
  CO_ASSIGN_OR_RETURN(const std::vector<std::string> names, ReadTexts((*header)["index"]));
  if (names.size() > 1 || (names.empty() && call.path.empty()))
    co_return BadArgument("each search needs one index");
  const std::string_view name = names.empty() ? call.path[0] : std::string_view(names[0]);
  CO_RETURN_IF_ERROR(co_await LookForNamedIndex(call, name));
  Target target = call.target;
  CO_ASSIGN_OR_RETURN(const std::string_view routing, ReadText((*header)["routing"]));
  target.parameters.emplace_back("routing", routing);
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* request, json.ParseObject(search));
  co_return co_await RunSearch(call, name, *request, target);
}

Reply SearchMany(const Call& call) {
  constexpr size_t kMaxSearches = 1000;
  const Clock::time_point start = Clock::now();
  std::vector<std::string_view> lines = Split(call.request.body, '\n');
  while (!lines.empty() && Trim(lines.back()).empty()) lines.pop_back();
  if (lines.empty() || lines.size() % 2 != 0 || lines.size() > 2 * kMaxSearches)
    co_return BadArgument("[_msearch] takes 1 to {} pairs of lines: a header and a search",
                          kMaxSearches);
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("responses").BeginArray();
  for (size_t i = 0; i < lines.size(); i += 2) {
    if (i > 0) co_await ResumeOn(call.services.workers);
    const std::string_view head = Trim(lines[i]).empty() ? "{}" : lines[i];
    const absl::StatusOr<std::string> reply = co_await RunPair(call, head, lines[i + 1]);
    if (EndsWholeRequest(reply.status())) co_return reply.status();
    if (reply.ok()) {
      out.BeginObject()
          .Raw(std::string_view(*reply).substr(1, reply->size() - 2))
          .Raw(R"("status":200)")
          .EndObject();
    } else {
      out.Raw(ElasticErrorResponse(reply.status()).body);
    }
    CO_RETURN_IF_ERROR(CheckReplySize(body));
  }
  out.EndArray()
      .Key("took")
      .Integer((Clock::now() - start) / std::chrono::milliseconds(1))
      .EndObject();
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
  search.search.request.scoring.reset();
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
          "seq_no_primary_term _source _source_includes _source_excludes track_scores typed_keys q "
          "df default_operator analyzer lenient"},
    Route{"GET POST", "/_msearch", Access::kRead, SearchMany,
          "typed_keys rest_total_hits_as_int max_concurrent_searches"},
    Route{"GET POST", "/{}/_msearch", Access::kRead, SearchMany,
          "typed_keys rest_total_hits_as_int max_concurrent_searches"},
    Route{"GET POST", "/{}/_count", Access::kRead, Count,
          "routing preference q df default_operator analyzer lenient"},
};

}  // namespace

std::span<const Route> SearchRoutes() { return kRoutes; }

}  // namespace ordex
