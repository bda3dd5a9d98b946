#include "index/query/query.h"

namespace ordex {
namespace {

void AppendConjuncts(const Query& query, std::vector<const Query*>& out) {
  const auto* all = query.As<BoolQuery>();
  if (all == nullptr || !all->must_not.empty() || all->min_should > 0) return out.push_back(&query);
  for (const Query& clause : all->must) AppendConjuncts(clause, out);
}

}  // namespace

Query AllOf(std::vector<Query> clauses) {
  if (clauses.size() == 1) return std::move(clauses[0]);
  return {BoolQuery{.must = std::move(clauses)}};
}

Query AnyOf(std::vector<Query> clauses) {
  if (clauses.size() == 1) return std::move(clauses[0]);
  return {BoolQuery{.should = std::move(clauses), .min_should = 1}};
}

Query Not(Query clause) {
  BoolQuery none;
  none.must_not.push_back(std::move(clause));
  return {std::move(none)};
}

std::vector<const Query*> Conjuncts(const Query& query) {
  constexpr size_t kUsualCount = 8;
  std::vector<const Query*> conjuncts;
  conjuncts.reserve(kUsualCount);
  AppendConjuncts(query, conjuncts);
  return conjuncts;
}

size_t CountClauses(const Query& query) {
  if (const auto* phrase = query.As<PhraseQuery>()) return phrase->tokens.size();
  if (const auto* nested = query.As<NestedQuery>()) return CountClauses(nested->inside[0]);
  const auto* compound = query.As<BoolQuery>();
  if (compound == nullptr) return 1;
  size_t count = 0;
  for (const auto* clauses : {&compound->must, &compound->must_not, &compound->should}) {
    for (const Query& clause : *clauses) count += CountClauses(clause);
  }
  return std::max<size_t>(count, 1);
}

}  // namespace ordex
