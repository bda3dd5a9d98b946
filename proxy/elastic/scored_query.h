#pragma once

#include <optional>
#include <vector>

#include "base/json.h"
#include "index/query/scoring.h"
#include "proxy/index_view.h"

namespace ordex {

struct HitDetails;

// What a query matches, and how it scores those rows. A text's weight is only its boost until
// SurveyTerms() has seen it.
struct ScoredQuery {
  Query query;
  Scoring scoring{.weight = 1};

  void Boost(float factor);
};

// The score, if every match has the same.
[[nodiscard]] std::optional<float> UniformScore(const Scoring& scoring);

// Where in a request a query or an aggregation stands.
struct QueryScope {
  const IndexView& index;
  size_t& clause_count;           // Of the whole request.
  const Field* nested = nullptr;  // Whose items it is about, or null for the orders.
  bool is_scored = false;         // If not, the scorings that come back mean nothing.
  int depth = 0;
  std::optional<int64_t> now;  // For date math.
  HitDetails* details =
      nullptr;  // Gets the named queries and inner hits, where hits can show them.

  // As IndexView's, but a field of other rows than these is as good as not mapped.
  [[nodiscard]] absl::StatusOr<const Field*> FindField(std::string_view path) const;
  // The nested fields on the way down to the one at `path`, the outermost first.
  [[nodiscard]] absl::StatusOr<std::vector<const Field*>> DescentTo(std::string_view path) const;
  // Counts on the way, so that a huge query is refused before it is built.
  [[nodiscard]] absl::Status Count(const Query& leaf) const;
};

// Collects the clauses of a bool query.
class ScoredClauses {
 public:
  explicit ScoredClauses(const QueryScope& scope) : is_scored_(scope.is_scored) {}

  void Must(ScoredQuery clause);
  void Should(ScoredQuery clause);
  void Filter(Query clause) { query_.must.push_back(std::move(clause)); }
  void MustNot(Query clause) { query_.must_not.push_back(std::move(clause)); }

  // Adds up the scores. `minimum_should_match` is such as 2, -1 or "75%", or null.
  [[nodiscard]] absl::StatusOr<ScoredQuery> Sum(const Json& minimum_should_match = {});
  // Takes the best score, and `tie_breaker` times the others. Requires: only Should() was called.
  [[nodiscard]] ScoredQuery Best(float tie_breaker);

 private:
  bool is_scored_;
  BoolQuery query_;
  std::vector<Scoring> parts_;
};

// A boost or a tie breaker.
[[nodiscard]] absl::StatusOr<float> ReadFactor(const Json& json, float fallback);

}  // namespace ordex
