#include "proxy/elastic/query_parser.h"

#include <algorithm>
#include <array>

#include "base/json_read.h"
#include "index/query/field_queries.h"
#include "proxy/elastic/leaf_queries.h"

namespace ordex {
namespace {

absl::StatusOr<Query> ParseMatchAll(const IndexView& /*index*/, const Json& json) {
  RETURN_IF_ERROR(ExpectMembers(json, json.key, {}));
  return json.key == "match_all" ? MatchAll() : MatchNone();
}

struct LeafKind {
  std::string_view name;
  absl::StatusOr<Query> (*parse)(const IndexView&, const Json&);
};

constexpr std::array kLeafKinds = {
    LeafKind{"term", ParseTermQuery},
    LeafKind{"range", ParseRangeQuery},
    LeafKind{"terms", ParseTermsQuery},
    LeafKind{"match", ParseMatchQuery},
    LeafKind{"match_phrase", ParsePhraseQuery},
    LeafKind{"wildcard", ParseWildcardQuery},
    LeafKind{"prefix", ParsePrefixQuery},
    LeafKind{"exists", ParseExistsQuery},
    LeafKind{"ids", ParseIdsQuery},
    LeafKind{"match_all", ParseMatchAll},
    LeafKind{"match_none", ParseMatchAll},
};

class QueryParser {
 public:
  explicit QueryParser(const IndexView& index) : index_(index) {}

  absl::StatusOr<Query> Parse(const Json& json, int depth) {
    if (depth > kMaxQueryDepth)
      return BadArgument("the query is nested more than {} levels deep", kMaxQueryDepth);
    ASSIGN_OR_RETURN(const Json* body, OnlyMember(json, "query"));
    if (body->key == "bool") return ParseBool(*body, depth);
    const auto* kind = std::ranges::find(kLeafKinds, body->key, &LeafKind::name);
    if (kind == kLeafKinds.end())
      return Error(Fault::kBadSyntax, "the query {} is not supported", Quoted(body->key));
    ASSIGN_OR_RETURN(Query leaf, kind->parse(index_, *body));
    // Counted on the way, so that a huge query is refused before it is built.
    clause_count_ += CountClauses(leaf);
    if (clause_count_ > kMaxClauses)
      return BadArgument("the query has more than {} clauses, the most allowed", kMaxClauses);
    return leaf;
  }

 private:
  absl::Status ParseClauses(const Json& json, int depth, std::vector<Query>& clauses) {
    if (json.is_null()) return absl::OkStatus();
    clauses.reserve(clauses.size() + json.size);
    for (const Json* clause : json.OneOrMany()) {
      ASSIGN_OR_RETURN(Query query, Parse(*clause, depth + 1));
      clauses.push_back(std::move(query));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Query> ParseBool(const Json& json, int depth) {
    RETURN_IF_ERROR(ExpectMembers(
        json, "bool", {"filter", "must", "must_not", "should", "minimum_should_match"}));
    BoolQuery query;
    RETURN_IF_ERROR(ParseClauses(json["filter"], depth, query.must));
    RETURN_IF_ERROR(ParseClauses(json["must"], depth, query.must));
    RETURN_IF_ERROR(ParseClauses(json["must_not"], depth, query.must_not));
    RETURN_IF_ERROR(ParseClauses(json["should"], depth, query.should));
    if (query.must.empty() && query.must_not.empty() && query.should.empty()) return MatchAll();
    ASSIGN_OR_RETURN(query.min_should,
                     ReadMinimumShouldMatch(json["minimum_should_match"], query.should.size()));
    if (query.must.empty() && !query.should.empty())
      query.min_should = std::max(query.min_should, 1U);
    return Query{std::move(query)};
  }

  const IndexView& index_;
  size_t clause_count_ = 0;
};

}  // namespace

absl::StatusOr<Query> ParseQuery(const IndexView& index, const Json& json) {
  return QueryParser(index).Parse(json, 1);
}

}  // namespace ordex
