#include "index/search/matcher.h"

#include <algorithm>

#include "base/hash.h"
#include "index/search/column_matchers.h"
#include "index/search/text_matchers.h"
#include "index/segment/segment.h"

namespace ordex {
namespace {

using Cost = Matcher::Cost;

Cost HighestCost(const std::vector<MatcherPtr>& matchers) {
  Cost highest = Cost::kWholeWords;
  for (const MatcherPtr& matcher : matchers) highest = std::max(highest, matcher->cost());
  return highest;
}

MatcherPtr MatchAnyOf(std::vector<MatcherPtr> matchers) {
  const Cost cost = HighestCost(matchers);
  return MakeMatcher(cost, [matchers = std::move(matchers)](RowSet& rows) {
    RowSet unmatched = rows;
    for (const MatcherPtr& matcher : matchers) {
      RowSet matched = unmatched;
      matcher->Narrow(matched);
      unmatched.Subtract(matched.words());
    }
    rows.Subtract(unmatched.words());
  });
}

MatcherPtr MatchAtLeast(uint32_t count, std::vector<MatcherPtr> matchers) {
  std::erase(matchers, nullptr);
  if (count > matchers.size()) return nullptr;
  if (count == matchers.size()) return MatchAllOf(std::move(matchers));
  if (count == 1) return MatchAnyOf(std::move(matchers));
  return MakeMatcher(Cost::kEachTerm, [count, matchers = std::move(matchers)](RowSet& rows) {
    const uint32_t first = rows.window().begin;
    std::vector<uint16_t> votes(rows.window().size());
    for (const MatcherPtr& matcher : matchers) {
      RowSet matched = rows;
      matcher->Narrow(matched);
      matched.ForEach([&](uint32_t row) { ++votes[row - first]; });
    }
    rows.KeepIf([&](uint32_t row) { return votes[row - first] >= count; });
  });
}

MatcherPtr MatchNot(MatcherPtr matcher) {
  if (matcher == nullptr) return MatchEveryRow();
  const Cost cost = matcher->cost();
  if (cost == Cost::kMatchesAll) return nullptr;
  return MakeMatcher(cost, [matcher = std::move(matcher)](RowSet& rows) {
    RowSet matched = rows;
    matcher->Narrow(matched);
    rows.Subtract(matched.words());
  });
}

class Binder {
 public:
  Binder(const Level& level, uint32_t visited) : level_(level), visited_(visited) {}

  MatcherPtr Bind(const Query& query) const { return std::visit(*this, query.node); }

  MatcherPtr operator()(const BoolQuery& query) const {
    std::vector<MatcherPtr> all;
    for (const Query& clause : query.must) {
      if (all.emplace_back(Bind(clause)) == nullptr) return nullptr;
    }
    for (const Query& clause : query.must_not) all.push_back(MatchNot(Bind(clause)));
    if (query.min_should > 0) {
      std::vector<MatcherPtr> some;
      some.reserve(query.should.size());
      for (const Query& clause : query.should) some.push_back(Bind(clause));
      all.push_back(MatchAtLeast(query.min_should, std::move(some)));
    }
    return MatchAllOf(std::move(all));
  }

  MatcherPtr operator()(const NestedQuery& query) const {
    const Level& items = level_.Below(query.column);
    MatcherPtr inside = Binder(items, visited_).Bind(query.inside[0]);
    if (inside == nullptr) return nullptr;
    return MakeMatcher(Cost::kEachTerm, [&items, inside = std::move(inside)](RowSet& rows) {
      RowSet matched = RowSet::None(rows.window());
      ForEachItemWindow(items, rows, [&](RowSet& some) {
        inside->Narrow(some);
        some.ForEach([&](uint32_t item) { matched.Add(items.ParentOf(item)); });
      });
      rows.Intersect(matched);
    });
  }

  MatcherPtr operator()(const TermsQuery& query) const {
    if (query.column != kIdColumn || level_.above() != nullptr) return BindToColumn(query);
    const Segment& segment = level_.segment();
    std::vector<uint32_t> found;
    for (const std::string& id : query.terms) {
      segment.id_table().ForEachCandidate(StableHash(id), [&](uint32_t row) {
        if (segment.HasId(row, id)) found.push_back(row);
      });
    }
    if (found.empty()) return nullptr;
    return MakeMatcher(Cost::kWholeWords, [found = std::move(found)](RowSet& rows) {
      RowSet listed = RowSet::None(rows.window());
      for (const uint32_t row : found) {
        if (row - rows.window().begin < rows.window().size()) listed.Add(row);
      }
      rows.Intersect(listed);
    });
  }

  MatcherPtr operator()(const auto& leaf) const { return BindToColumn(leaf); }

 private:
  template <typename Leaf>
  MatcherPtr BindToColumn(const Leaf& leaf) const {
    const Column* column = level_.Find(leaf.column);
    return column == nullptr ? nullptr : BindLeaf(leaf, *column, visited_);
  }

  const Level& level_;
  uint32_t visited_;
};

}  // namespace

MatcherPtr MatchEveryRow() {
  return MakeMatcher(Cost::kMatchesAll, [](RowSet&) {});
}

MatcherPtr MatchAllOf(std::vector<MatcherPtr> matchers) {
  if (std::ranges::any_of(matchers, std::logical_not())) return nullptr;
  std::erase_if(matchers,
                [](const MatcherPtr& matcher) { return matcher->cost() == Cost::kMatchesAll; });
  if (matchers.empty()) return MatchEveryRow();
  if (matchers.size() == 1) return std::move(matchers[0]);
  std::ranges::sort(matchers, {}, &Matcher::cost);
  const Cost cost = HighestCost(matchers);
  return MakeMatcher(cost, [matchers = std::move(matchers)](RowSet& rows) {
    for (const MatcherPtr& matcher : matchers) {
      if (rows.empty()) return;
      matcher->Narrow(rows);
    }
  });
}

MatcherPtr BindQueries(std::span<const Query* const> clauses, const Level& level,
                       uint32_t visited) {
  const Binder binder(level, visited);
  std::vector<MatcherPtr> all;
  all.reserve(clauses.size());
  for (const Query* clause : clauses) {
    if (all.emplace_back(binder.Bind(*clause)) == nullptr) return nullptr;
  }
  return MatchAllOf(std::move(all));
}

}  // namespace ordex
