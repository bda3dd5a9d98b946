#include "proxy/elastic/scored_query.h"

#include <algorithm>

#include "base/json_read.h"
#include "index/query/field_queries.h"

namespace ordex {
namespace {

using Kind = Scoring::Kind;

void Scale(Scoring& scoring, float factor) {
  if (scoring.kind == Kind::kConstant || scoring.kind == Kind::kText) scoring.weight *= factor;
  for (Scoring& part : scoring.parts) Scale(part, factor);
}

absl::StatusOr<uint32_t> ReadMinimumShouldMatch(const Json& json, int64_t count) {
  ASSIGN_OR_RETURN(std::string_view text, ReadText(json, "0"));
  const bool is_share = text.ends_with('%');
  if (is_share) text.remove_suffix(1);
  ASSIGN_OR_RETURN(const int64_t number,
                   ParseInteger("minimum_should_match", text, -INT16_MAX, INT16_MAX));
  const int64_t part = is_share ? count * number / 100 : number;
  return static_cast<uint32_t>(std::max<int64_t>(number < 0 ? count + part : part, 0));
}

}  // namespace

void ScoredQuery::Boost(float factor) { Scale(scoring, factor); }

std::optional<float> UniformScore(const Scoring& scoring) {
  if (scoring.kind == Kind::kConstant) return scoring.weight;
  if (scoring.kind != Kind::kSum) return std::nullopt;
  float sum = 0;
  for (const Scoring& part : scoring.parts) {
    const BoolQuery* condition = part.condition.As<BoolQuery>();
    const bool is_certain = condition != nullptr && condition->min_should == 0 &&
                            condition->must.empty() && condition->must_not.empty();
    const std::optional<float> score = is_certain ? UniformScore(part) : std::nullopt;
    if (!score) return std::nullopt;
    sum += *score;
  }
  return sum;
}

absl::StatusOr<const Field*> QueryScope::FindField(std::string_view path) const {
  ASSIGN_OR_RETURN(const Field* field, index.FindField(path));
  return field != nullptr && field->nested_in == nested ? field : nullptr;
}

absl::StatusOr<std::vector<const Field*>> QueryScope::DescentTo(std::string_view path) const {
  const Field* field = index.schema().Find(path);
  if (field == nullptr || !field->is_nested)
    return BadArgument("{} is not a nested field", Quoted(path));
  if (field->is_personal)
    RETURN_IF_ERROR(AboutField(path, index.caller().CheckScope(Scope::kPersonal)));
  std::vector<const Field*> descent;
  for (; field != nested && field != nullptr; field = field->nested_in)
    descent.insert(descent.begin(), field);
  if (field != nested)
    return BadArgument("{} is not inside {}", Quoted(path), Quoted(nested->path));
  return descent;
}

absl::Status QueryScope::Count(const Query& leaf) const {
  clause_count += std::max<size_t>(CountClauses(leaf), 1);
  if (clause_count <= kMaxClauses) return absl::OkStatus();
  return BadArgument("the query has more than {} clauses, the most allowed", kMaxClauses);
}

void ScoredClauses::Must(ScoredQuery clause) {
  if (is_scored_) parts_.push_back(std::move(clause.scoring));
  query_.must.push_back(std::move(clause.query));
}

void ScoredClauses::Should(ScoredQuery clause) {
  if (is_scored_) parts_.emplace_back(std::move(clause.scoring)).condition = clause.query;
  query_.should.push_back(std::move(clause.query));
}

absl::StatusOr<ScoredQuery> ScoredClauses::Sum(const Json& minimum_should_match) {
  if (query_.must.empty() && query_.must_not.empty() && query_.should.empty())
    return ScoredQuery{MatchAll()};
  ASSIGN_OR_RETURN(query_.min_should,
                   ReadMinimumShouldMatch(minimum_should_match, std::ssize(query_.should)));
  if (query_.must.empty() && !query_.should.empty())
    query_.min_should = std::max(query_.min_should, 1U);
  return ScoredQuery{{std::move(query_)}, {.kind = Kind::kSum, .parts = std::move(parts_)}};
}

ScoredQuery ScoredClauses::Best(float tie_breaker) {
  return {AnyOf(std::move(query_.should)),
          {.kind = Kind::kBest, .weight = tie_breaker, .parts = std::move(parts_)}};
}

absl::StatusOr<float> ReadFactor(const Json& json, float fallback) {
  constexpr float kMaxFactor = 1e9;
  if (json.is_null()) return fallback;
  const std::optional<float> factor = ParseNumber<float>(json.text);
  if (factor && *factor >= 0 && *factor <= kMaxFactor) return *factor;
  return BadArgument("[{}] must be a number from 0 to a billion", json.key);
}

}  // namespace ordex
