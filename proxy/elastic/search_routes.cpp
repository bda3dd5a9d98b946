#include <absl/strings/str_join.h>

#include <array>
#include <chrono>

#include "base/json_read.h"
#include "proxy/elastic/elastic_routes.h"
#include "proxy/elastic/many_entries.h"
#include "proxy/elastic/pinned_search.h"
#include "proxy/elastic/search_run.h"
#include "proxy/errors.h"

namespace ordex {
namespace {

using Clock = std::chrono::steady_clock;

SearchReply RunSearch(const Call& call, std::string_view names, const Json& body,
                      const Target& target, ServedBy* served_by = nullptr) {
  CO_ASSIGN_OR_RETURN(const SearchOptions options, SearchOptions::Read(body, target));
  const bool is_scroll = target.Find("scroll") != nullptr;
  if (body.Find("pit") != nullptr && !is_scroll) {
    if (!names.empty())
      co_return BadArgument("a point in time has its indexes, so name none with it");
    co_return co_await SearchPointInTime(call, body, target, options);
  }
  CO_ASSIGN_OR_RETURN(const NameRules rules, NameRules::Read(target));
  CO_ASSIGN_OR_RETURN(const std::vector<IndexView> indexes,
                      OpenIndexes(call.map, names, call.caller, rules));
  if (is_scroll) co_return co_await BeginScroll(call, indexes, body, options);
  SearchRun run(call, indexes, options);
  CO_RETURN_IF_ERROR(run.Parse(body, target));
  CO_RETURN_IF_ERROR(co_await run.Run());
  if (served_by != nullptr && indexes.size() == 1)
    *served_by = run.list().sources[0].page.served_by;
  auto write = run.Write({});
  co_return co_await write;
}

Reply Search(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* request, call.ParseBody(json));
  ServedBy served_by = ServedBy::kScan;
  CO_ASSIGN_OR_RETURN(std::string body, co_await RunSearch(call, IndexNamesOf(call), *request,
                                                           call.target, &served_by));
  co_return SearchResponse(std::move(body), served_by);
}

// Takes the header's options as parameters, and returns the names of its indexes.
absl::StatusOr<std::string> ReadHeader(std::string_view line, Target& target) {
  JsonDocument json;
  ASSIGN_OR_RETURN(const Json* header, json.ParseObject(line));
  RETURN_IF_ERROR(ExpectMembers(
      *header, "_msearch",
      {"index", "routing", "preference", "request_cache", "search_type", "ignore_unavailable",
       "allow_no_indices", "expand_wildcards", "allow_partial_search_results",
       "ccs_minimize_roundtrips", "ignore_throttled"}));
  for (const Json& member : *header) {
    ASSIGN_OR_RETURN(const std::vector<std::string> values, ReadTexts(member));
    target.parameters.emplace(target.parameters.begin(), member.key, absl::StrJoin(values, ","));
  }
  return target.Find("index") != nullptr ? *target.Find("index") : "";
}

SearchReply RunPair(const Call& call, std::string_view head, std::string_view search) {
  Target target = call.target;
  CO_ASSIGN_OR_RETURN(std::string names, ReadHeader(head, target));
  if (names.empty()) names = IndexNamesOf(call);
  CO_RETURN_IF_ERROR(co_await LookForNamedIndex(call, names));
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* request, json.ParseObject(search));
  co_return co_await RunSearch(call, names, *request, target);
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
    if (ConcernsWholeRequest(reply.status())) co_return reply.status();
    if (reply.ok()) {
      out.BeginObject()
          .Raw(std::string_view(*reply).substr(1, reply->size() - 2))
          .Raw(R"("status":200)")
          .EndObject();
    } else {
      out.Raw(ElasticErrorResponse(reply.status()).body);
    }
    CO_RETURN_IF_ERROR(CheckReplySize(out));
  }
  out.EndArray()
      .Key("took")
      .Integer((Clock::now() - start) / std::chrono::milliseconds(1))
      .EndObject();
  co_return JsonResponse(std::move(body));
}

Reply Count(const Call& call) {
  CO_ASSIGN_OR_RETURN(const std::vector<IndexView> indexes, OpenIndexesOf(call, call.map));
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* request, call.ParseBody(json));
  if (!request->is_null()) CO_RETURN_IF_ERROR(ExpectMembers(*request, "count", {"query"}));
  int64_t count = 0;
  size_t shard_count = 0;
  for (const IndexView& index : indexes) {
    CO_ASSIGN_OR_RETURN(OrderSearch search, ParseSelection(index, *request, call.target));
    CO_ASSIGN_OR_RETURN(const OrderPage page, co_await SearchOrders(call.services, index, search));
    count += static_cast<int64_t>(page.total);
    shard_count += page.shard_count;
  }
  std::string body;
  JsonWriter out(body);
  WriteShards(shard_count, out.BeginObject().Key("count").Integer(count)).EndObject();
  co_return JsonResponse(std::move(body));
}

}  // namespace

std::span<const Route> SearchRoutes() {
  // These tune how Elasticsearch spreads a search, and Java's client sends them with each.
  static const std::string kTuning =
      "request_cache search_type allow_partial_search_results batched_reduce_size "
      "ccs_minimize_roundtrips ignore_throttled max_concurrent_shard_requests "
      "pre_filter_shard_size";
  static const std::string kCount = fmt::format("{} {}", kSelectionParameters, kNameParameters);
  static const std::string kSearch = fmt::format(
      "{} size from sort scroll track_total_hits rest_total_hits_as_int version "
      "seq_no_primary_term _source _source_includes _source_excludes docvalue_fields track_scores "
      "typed_keys {}",
      kCount, kTuning);
  static const std::string kMany =
      "typed_keys rest_total_hits_as_int max_concurrent_searches " + kTuning;
  static const std::array kRoutes = {
      Route{"GET POST", "/{}/_search", Access::kRead, Search, kSearch},
      Route{"GET POST", "/_search", Access::kRead, Search, kSearch},
      Route{"GET POST", "/{}/_msearch", Access::kRead, SearchMany, kMany},
      Route{"GET POST", "/_msearch", Access::kRead, SearchMany, kMany},
      Route{"GET POST", "/{}/_count", Access::kRead, Count, kCount},
      Route{"GET POST", "/_count", Access::kRead, Count, kCount},
  };
  return kRoutes;
}

}  // namespace ordex
