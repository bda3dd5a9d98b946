#include "proxy/elastic/query_parser.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/json_read.h"
#include "proxy/elastic/hit_details.h"
#include "proxy/elastic/query_string.h"
#include "proxy/elastic/text_queries.h"

namespace ordex {
namespace {

std::vector<const Json*> ClausesIn(const Json& json) {
  return json.is_null() ? std::vector<const Json*>() : json.OneOrMany();
}

ParsedQuery ParseMatchAll(const QueryScope& scope, const Json& json) {
  RETURN_IF_ERROR(ExpectMembers(json, json.key, {"boost", "_name"}));
  RETURN_IF_ERROR(scope.Count(MatchAll()));
  return ScoredQuery{json.key == "match_all" ? MatchAll() : MatchNone()};
}

ParsedQuery ParseBool(const QueryScope& scope, const Json& json) {
  RETURN_IF_ERROR(ExpectMembers(json, "bool",
                                {"filter", "must", "must_not", "should", "minimum_should_match",
                                 "adjust_pure_negative", "boost", "_name"}));
  if (json["adjust_pure_negative"].text == "false")
    return BadArgument("[adjust_pure_negative] can only be true");
  ScoredClauses clauses(scope);
  for (const Json* clause : ClausesIn(json["filter"])) {
    ASSIGN_OR_RETURN(Query query, ParseFilter(scope, *clause));
    clauses.Filter(std::move(query));
  }
  for (const Json* clause : ClausesIn(json["must"])) {
    ASSIGN_OR_RETURN(ScoredQuery query, ParseQuery(scope, *clause));
    clauses.Must(std::move(query));
  }
  for (const Json* clause : ClausesIn(json["must_not"])) {
    ASSIGN_OR_RETURN(Query query, ParseFilter(scope, *clause));
    clauses.MustNot(std::move(query));
  }
  for (const Json* clause : ClausesIn(json["should"])) {
    ASSIGN_OR_RETURN(ScoredQuery query, ParseQuery(scope, *clause));
    clauses.Should(std::move(query));
  }
  return clauses.Sum(json["minimum_should_match"]);
}

ParsedQuery ParseDisMax(const QueryScope& scope, const Json& json) {
  RETURN_IF_ERROR(ExpectMembers(json, "dis_max", {"queries", "tie_breaker", "boost", "_name"}));
  ASSIGN_OR_RETURN(const float tie_breaker, ReadFactor(json["tie_breaker"], 0));
  ScoredClauses clauses(scope);
  for (const Json* clause : ClausesIn(json["queries"])) {
    ASSIGN_OR_RETURN(ScoredQuery query, ParseQuery(scope, *clause));
    clauses.Should(std::move(query));
  }
  return clauses.Best(tie_breaker);
}

ParsedQuery ParseConstantScore(const QueryScope& scope, const Json& json) {
  RETURN_IF_ERROR(ExpectMembers(json, "constant_score", {"filter", "boost", "_name"}));
  ASSIGN_OR_RETURN(Query query, ParseFilter(scope, json["filter"]));
  return ScoredQuery{std::move(query)};
}

ParsedQuery ParseNested(const QueryScope& scope, const Json& json) {
  // In the order of Scoring::Mode, and then one that gives no score.
  constexpr std::array<std::string_view, 5> kModes = {"avg", "sum", "max", "min", "none"};
  RETURN_IF_ERROR(ExpectMembers(
      json, "nested",
      {"path", "query", "score_mode", "ignore_unmapped", "inner_hits", "boost", "_name"}));
  ASSIGN_OR_RETURN(const std::string_view path, ReadText(json["path"]));
  ASSIGN_OR_RETURN(const std::string_view mode_name, ReadText(json["score_mode"], "avg"));
  ASSIGN_OR_RETURN(const bool may_be_unmapped, ReadBoolean(json["ignore_unmapped"], false));
  const auto* mode = std::ranges::find(kModes, mode_name);
  if (mode == kModes.end())
    return BadArgument("the score_mode {} is not supported", Quoted(mode_name));
  if (may_be_unmapped && scope.index.schema().Find(path) == nullptr)
    return ScoredQuery{MatchNone()};
  ASSIGN_OR_RETURN(const std::vector<const Field*> descent, scope.DescentTo(path));
  QueryScope inside = scope;
  inside.nested = scope.index.schema().Find(path);
  const bool is_scored = scope.is_scored && mode_name != "none";
  const Json* inner_hits = scope.details != nullptr ? json.Find("inner_hits") : nullptr;
  HitDetails details;
  inside.is_scored = is_scored || inner_hits != nullptr;
  if (inner_hits != nullptr) inside.details = &details;
  ASSIGN_OR_RETURN(ScoredQuery query, ParseQuery(inside, json["query"]));
  if (inner_hits != nullptr)
    RETURN_IF_ERROR(scope.details->AddInnerHits(inside, *inner_hits, query, std::move(details)));
  for (const Field* nested : descent | std::views::reverse) {
    Scoring items;
    if (is_scored) {
      query.scoring.condition = query.query;
      items = {.kind = Scoring::Kind::kItems,
               .parts = {std::move(query.scoring)},
               .phrase = {nested->column},
               .mode = static_cast<Scoring::Mode>(mode - kModes.begin())};
    }
    query = {{NestedQuery{nested->column, {std::move(query.query)}}}, std::move(items)};
  }
  return query;
}

struct QueryKind {
  std::string_view name;
  ParsedQuery (*parse)(const QueryScope&, const Json&);
  bool has_options_under_field = false;
};

constexpr std::array kKinds = {
    QueryKind{"bool", ParseBool},
    QueryKind{"term", ParseTermQuery, true},
    QueryKind{"range", ParseRangeQuery, true},
    QueryKind{"terms", ParseTermsQuery},
    QueryKind{"match", ParseMatchQuery, true},
    QueryKind{"match_phrase", ParseMatchQuery, true},
    QueryKind{"match_phrase_prefix", ParseMatchQuery, true},
    QueryKind{"wildcard", ParseWildcardQuery, true},
    QueryKind{"prefix", ParsePrefixQuery, true},
    QueryKind{"regexp", ParseRegexpQuery, true},
    QueryKind{"fuzzy", ParseFuzzyQuery, true},
    QueryKind{"exists", ParseExistsQuery},
    QueryKind{"ids", ParseIdsQuery},
    QueryKind{"match_all", ParseMatchAll},
    QueryKind{"match_none", ParseMatchAll},
    QueryKind{"multi_match", ParseMultiMatchQuery},
    QueryKind{"query_string", ParseQueryString},
    QueryKind{"constant_score", ParseConstantScore},
    QueryKind{"dis_max", ParseDisMax},
    QueryKind{"nested", ParseNested},
};

}  // namespace

absl::Status QueryIsTooDeep() {
  return BadArgument("the query is nested more than {} levels deep", kMaxQueryDepth);
}

absl::StatusOr<ScoredQuery> ParseQuery(QueryScope scope, const Json& json) {
  if (++scope.depth > kMaxQueryDepth) return QueryIsTooDeep();
  ASSIGN_OR_RETURN(const Json* body, OnlyMember(json, "query"));
  const auto* kind = std::ranges::find(kKinds, body->key, &QueryKind::name);
  if (kind == kKinds.end())
    return Error(Fault::kBadSyntax, "the query {} is not supported", Quoted(body->key));
  ASSIGN_OR_RETURN(ScoredQuery query, kind->parse(scope, *body));
  const Json& options = kind->has_options_under_field ? *body->begin() : *body;
  if (options["_name"].is_scalar() && scope.details != nullptr)
    scope.details->named.push_back({std::string(options["_name"].text), scope.nested, query.query});
  if (const Json& boost = options["boost"]; boost.is_scalar()) {
    ASSIGN_OR_RETURN(const float factor, ReadFactor(boost, 1));
    query.Boost(factor);
  }
  return query;
}

absl::StatusOr<Query> ParseFilter(QueryScope scope, const Json& json) {
  scope.is_scored = false;
  ASSIGN_OR_RETURN(ScoredQuery parsed, ParseQuery(scope, json));
  return std::move(parsed.query);
}

}  // namespace ordex
