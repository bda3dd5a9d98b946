#include "proxy/elastic/search_parser.h"

#include <algorithm>

#include "base/json_read.h"
#include "proxy/elastic/aggregations/parser.h"
#include "proxy/elastic/query_parser.h"
#include "proxy/sort_values.h"

namespace ordex {
namespace {

constexpr int64_t kDefaultSize = 10;
constexpr int64_t kMaxResultWindow = 10'000;

absl::Status ReadPage(const Json& body, const Target& target, std::span<const SortKey> sort,
                      OrderSearch& search) {
  ASSIGN_OR_RETURN(search.offset, ReadInteger(OptionOf(body, target, "from"), 0, 0, INT32_MAX));
  ASSIGN_OR_RETURN(search.size,
                   ReadInteger(OptionOf(body, target, "size"), kDefaultSize, 0, INT32_MAX));
  if (search.offset + search.size > kMaxResultWindow) {
    return BadArgument(
        "Result window is too large: from + size must be at most {}; use search_after to go "
        "further",
        kMaxResultWindow);
  }
  if (const Json& after = body["search_after"]; !after.is_null()) {
    if (search.offset > 0) return BadArgument("[from] must be 0 when [search_after] is used");
    absl::StatusOr<SortValues> values = ReadSortValues(sort, after);
    RETURN_IF_ERROR(AboutField("search_after", values.status()));
    search.request.after = *std::move(values);
  }
  return absl::OkStatus();
}

void ReadRouting(const IndexView& index, const Target& target, OrderSearch& search) {
  const std::string* routing = target.Find("routing");
  if (routing == nullptr || routing->empty()) return;
  const std::vector<std::string_view> values = Split(*routing, ',');
  if (!index.schema().is_order_index()) {
    search.routing.assign(values.begin(), values.end());
    return;
  }
  std::vector<std::string>& merchants =
      search.request.merchants.emplace(values.begin(), values.end());
  std::ranges::sort(merchants);
  merchants.erase(std::unique(merchants.begin(), merchants.end()), merchants.end());
}

absl::Status ReadReplyOptions(const Json& body, const Target& target, ElasticSearch& parsed) {
  const Json total = OptionOf(body, target, "track_total_hits");
  if (total.text == "false") {
    parsed.total_up_to = -1;
  } else if (total.text != "true") {
    ASSIGN_OR_RETURN(parsed.total_up_to, ReadInteger(total, kHighest, -1, kHighest));
  }
  ASSIGN_OR_RETURN(parsed.total_as_integer,
                   ReadBoolean(OptionOf(body, target, "rest_total_hits_as_int"), false));
  ASSIGN_OR_RETURN(parsed.has_typed_keys, ReadBoolean(OptionOf(body, target, "typed_keys"), false));
  return absl::OkStatus();
}

// The parameter q, with those that go with it, is a query_string.
absl::StatusOr<ScoredQuery> ReadQuery(const QueryScope& scope, const Json& body,
                                      const Target& target) {
  const std::string* text = target.Find("q");
  if (text == nullptr)
    return body.Find("query") != nullptr ? ParseQuery(scope, body["query"])
                                         : ScoredQuery{MatchAll()};
  std::string query;
  JsonWriter out(query);
  out.BeginObject().Key("query_string").BeginObject().Key("query").String(*text);
  for (const auto& [name, value] : target.parameters) {
    if (name == "df" || name == "default_operator" || name == "analyzer" || name == "lenient")
      out.Key(name == "df" ? "default_field" : name).String(value);
  }
  out.EndObject().EndObject();
  JsonDocument json;
  ASSIGN_OR_RETURN(const Json* parsed, json.Parse(query));
  return ParseQuery(scope, *parsed);
}

}  // namespace

absl::StatusOr<ElasticSearch> ParseSearch(const IndexView& index, const Json& body,
                                          const Target& target) {
  if (!body.is_null()) {
    RETURN_IF_ERROR(
        ExpectMembers(body, "search",
                      {"query", "size", "sort", "track_total_hits", "aggs", "aggregations", "from",
                       "search_after", "post_filter", "_source", "fields", "docvalue_fields",
                       "track_scores", "version", "seq_no_primary_term"}));
  }
  ElasticSearch parsed;
  SearchRequest& request = parsed.search.request;
  size_t clause_count = 0;
  QueryScope scope{index, clause_count};
  RETURN_IF_ERROR(ParseAggregations(scope, body, request.aggregations, parsed.presenters));
  ASSIGN_OR_RETURN(parsed.hits, HitWriter::Read(index, body, target));
  RETURN_IF_ERROR(ReadPage(body, target, parsed.hits.given_sort(), parsed.search));
  scope.is_scored =
      (parsed.hits.shows_scores() && parsed.search.size > 0) || HasTopHits(request.aggregations);
  ASSIGN_OR_RETURN(ScoredQuery query, ReadQuery(scope, body, target));
  request.query = std::move(query.query);
  parsed.uniform_score = scope.is_scored ? UniformScore(query.scoring).value_or(-1) : 0;
  if (parsed.uniform_score < 0) request.scoring = std::move(query.scoring);
  request.sort = parsed.hits.ChooseSort(index.schema(), request.scoring.has_value());
  if (!request.scoring && !request.after.empty() &&
      std::ranges::count(parsed.hits.given_sort(), kScoreColumn, &SortKey::column) > 0)
    request.scoring =
        Scoring{.weight = parsed.uniform_score};  // To be compared with the score given.
  if (const Json* filter = body.Find("post_filter")) {
    ASSIGN_OR_RETURN(request.post_filter, ParseFilter(scope, *filter));
  }
  RETURN_IF_ERROR(ReadReplyOptions(body, target, parsed));
  parsed.search.with_source = parsed.hits.needs_source();
  ReadRouting(index, target, parsed.search);
  return parsed;
}

}  // namespace ordex
