#include "proxy/elastic/search_parser.h"

#include <algorithm>

#include "base/json_read.h"
#include "proxy/elastic/aggregations/parser.h"
#include "proxy/elastic/query_parser.h"
#include "proxy/sort_values.h"

namespace ordex {
namespace {

constexpr int64_t kDefaultSize = 10;

absl::Status CheckWindow(const Schema& schema, const SearchOptions& options) {
  constexpr int64_t kDefaultWindow = 10'000;
  constexpr int64_t kLargestWindow = 100'000;
  const int64_t window = std::min(
      ParseNumber<int64_t>(schema.settings()["max_result_window"].text).value_or(kDefaultWindow),
      kLargestWindow);
  if (options.offset + options.size <= window) return absl::OkStatus();
  return BadArgument(
      "Result window is too large: from + size must be at most {}; use search_after to go further",
      window);
}

absl::Status ReadAfter(const Json& json, std::span<const SortKey> sort,
                       const SearchOptions& options, SearchRequest& request) {
  if (json.is_null()) return absl::OkStatus();
  if (options.offset > 0) return BadArgument("[from] must be 0 when [search_after] is used");
  if (request.collapse && (sort.size() != 1 || sort[0].column != *request.collapse))
    return BadArgument("with [collapse], [search_after] needs a sort by that field alone");
  // The place that breaks ties may be left out.
  if (options.shows_places && json.size + 1 == sort.size()) sort = sort.first(json.size);
  absl::StatusOr<SortValues> values = ReadSortValues(sort, json);
  RETURN_IF_ERROR(AboutField("search_after", values.status()));
  request.after = *std::move(values);
  return absl::OkStatus();
}

absl::StatusOr<std::optional<ColumnRef>> ReadCollapseField(const QueryScope& scope,
                                                           const Json& json, HitWriter& writer) {
  if (json.is_null()) return std::nullopt;
  ASSIGN_OR_RETURN(const std::string_view path, ReadText(json["field"]));
  ASSIGN_OR_RETURN(const Field* field, scope.FindField(path));
  if (field == nullptr)
    return BadArgument("[collapse] needs a field that is mapped and not nested, and {} is none",
                       Quoted(path));
  RETURN_IF_ERROR(writer.ShowGroup(scope, json["field"]));
  return field->column;
}

absl::Status ReadCollapse(const QueryScope& scope, const Json& json, ElasticSearch& parsed) {
  constexpr size_t kMaxGroupSearches = 10'000;
  if (json.is_null()) return absl::OkStatus();
  RETURN_IF_ERROR(
      ExpectMembers(json, "collapse", {"field", "inner_hits", "max_concurrent_group_searches"}));
  ASSIGN_OR_RETURN(parsed.search.request.collapse, ReadCollapseField(scope, json, parsed.hits));
  if (json["inner_hits"].is_null()) return absl::OkStatus();
  for (const Json* inner : json["inner_hits"].OneOrMany()) {
    RETURN_IF_ERROR(
        ExpectMembers(*inner, "inner_hits",
                      {"name", "from", "size", "sort", "_source", "fields", "docvalue_fields",
                       "highlight", "version", "seq_no_primary_term", "track_scores", "collapse"}));
    GroupHits& group = parsed.group_hits.emplace_back();
    if (parsed.group_hits.size() * std::max(parsed.search.size, 1U) > kMaxGroupSearches)
      return BadArgument(
          "each hit takes a search for each of the [inner_hits], and the most allowed is {}",
          kMaxGroupSearches);
    ASSIGN_OR_RETURN(group.name, ReadText((*inner)["name"], json["field"].text));
    ASSIGN_OR_RETURN(group.page, ReadInnerPage(*inner));
    ASSIGN_OR_RETURN(group.writer, HitWriter::Read(scope, *inner, {}));
    if (const Json* again = inner->Find("collapse"))
      RETURN_IF_ERROR(ExpectMembers(*again, "collapse", {"field"}));
    ASSIGN_OR_RETURN(group.collapse, ReadCollapseField(scope, (*inner)["collapse"], group.writer));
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

// Settles how the matches are scored and sorted, now that the query is known.
void Rank(const QueryScope& scope, const SearchOptions& options, Scoring scoring,
          ElasticSearch& parsed) {
  SearchRequest& request = parsed.search.request;
  const Schema& schema = scope.index.schema();
  parsed.uniform_score = scope.is_scored ? UniformScore(scoring).value_or(-1) : 0;
  // Shards have to know the score to compare it with one that is given, or with another index's.
  if ((!request.after.empty() &&
       std::ranges::count(parsed.hits.given_sort(), kScoreColumn, &SortKey::column) > 0) ||
      (options.has_several_indexes && !parsed.top_hits.empty()))
    parsed.uniform_score = -1;
  if (parsed.uniform_score < 0) request.scoring = std::move(scoring);
  request.sort = parsed.hits.ChooseSort(schema, request.scoring.has_value());
  // In this order a page costs only its own rows.
  if (options.is_scroll && parsed.hits.given_sort().empty() && !request.scoring)
    request.sort = {{kPlaceColumn}};
  parsed.hits.Aim(request.query);
  for (HitWriter& writer : parsed.top_hits) writer.Aim(request.query);
  for (GroupHits& group : parsed.group_hits) {
    group.writer.Aim(request.query);
    group.sort = group.writer.ChooseSort(schema, request.scoring.has_value());
  }
}

}  // namespace

absl::StatusOr<SearchOptions> SearchOptions::Read(const Json& body, const Target& target) {
  if (!body.is_null()) {
    RETURN_IF_ERROR(ExpectMembers(
        body, "search",
        {"query", "size", "sort", "track_total_hits", "aggs", "aggregations", "from",
         "search_after", "post_filter", "_source", "fields", "docvalue_fields", "track_scores",
         "version", "seq_no_primary_term", "highlight", "collapse", "pit", "timeout"}));
  }
  SearchOptions options{.now = NowMillis()};
  ASSIGN_OR_RETURN(options.offset, ReadInteger(OptionOf(body, target, "from"), 0, 0, INT32_MAX));
  ASSIGN_OR_RETURN(options.size,
                   ReadInteger(OptionOf(body, target, "size"), kDefaultSize, 0, INT32_MAX));
  const Json total = OptionOf(body, target, "track_total_hits");
  if (total.text == "false") {
    options.total_up_to = -1;
  } else if (total.text != "true") {
    ASSIGN_OR_RETURN(options.total_up_to, ReadInteger(total, kHighest, -1, kHighest));
  }
  ASSIGN_OR_RETURN(options.total_as_integer,
                   ReadBoolean(OptionOf(body, target, "rest_total_hits_as_int"), false));
  if (options.total_as_integer && options.total_up_to >= 0 && options.total_up_to != kHighest)
    return BadArgument("[rest_total_hits_as_int] needs [track_total_hits] to be true or false");
  ASSIGN_OR_RETURN(options.has_typed_keys,
                   ReadBoolean(OptionOf(body, target, "typed_keys"), false));
  return options;
}

absl::StatusOr<ElasticSearch> ParseSearch(const IndexView& index, const Json& body,
                                          const Target& target, const SearchOptions& options) {
  RETURN_IF_ERROR(CheckWindow(index.schema(), options));
  ElasticSearch parsed{{.offset = options.offset, .size = options.size}};
  SearchRequest& request = parsed.search.request;
  size_t clause_count = 0;
  QueryScope scope{.index = index, .clause_count = clause_count, .now = options.now};
  RETURN_IF_ERROR(
      ParseAggregations(scope, body, request.aggregations, parsed.presenters, parsed.top_hits));
  ASSIGN_OR_RETURN(parsed.hits, HitWriter::Read(scope, body, target));
  if (options.shows_places && body["collapse"].is_null()) parsed.hits.BreakTies({kPlaceColumn});
  RETURN_IF_ERROR(ReadCollapse(scope, body["collapse"], parsed));
  RETURN_IF_ERROR(ReadAfter(body["search_after"], parsed.hits.given_sort(), options, request));
  scope.is_scored = (parsed.hits.shows_scores() && options.size > 0) || !parsed.top_hits.empty() ||
                    std::ranges::any_of(parsed.group_hits, [](const GroupHits& group) {
                      return group.writer.shows_scores();
                    });
  scope.details = &parsed.details;
  ASSIGN_OR_RETURN(ScoredQuery query, ReadQuery(scope, body, target));
  request.query = std::move(query.query);
  Rank(scope, options, std::move(query.scoring), parsed);
  if (const Json* filter = body.Find("post_filter")) {
    ASSIGN_OR_RETURN(request.post_filter, ParseFilter(scope, *filter));
  }
  request.needs_total = options.total_up_to >= 0;
  const std::string* caches = target.Find("request_cache");
  parsed.search.uses_cache = caches == nullptr || *caches != "false";
  parsed.search.with_source = parsed.hits.needs_source() || !parsed.details.empty();
  ReadRouting(index, target, parsed.search);
  return parsed;
}

absl::StatusOr<OrderSearch> ParseSelection(const IndexView& index, const Json& body,
                                           const Target& target) {
  size_t clause_count = 0;
  ASSIGN_OR_RETURN(ScoredQuery query, ReadQuery({index, clause_count}, body, target));
  OrderSearch search;
  search.request.query = std::move(query.query);
  ReadRouting(index, target, search);
  return search;
}

}  // namespace ordex
