#pragma once

#include <memory>
#include <span>
#include <vector>

#include "index/query/query.h"
#include "index/segment/level.h"

namespace ordex {

// A query, prepared for one level of a segment. Not thread-safe.
class Matcher {
 public:
  // What a matcher costs for each row, roughly. The cheap ones run first.
  enum class Cost : uint8_t { kMatchesAll, kWholeWords, kEachRow, kEachTerm };

  explicit Matcher(Cost cost) : cost_(cost) {}
  virtual ~Matcher() = default;

  [[nodiscard]] Cost cost() const { return cost_; }
  // Removes the rows that do not match.
  virtual void Narrow(RowSet& rows) = 0;

 private:
  Cost cost_;
};

// Null stands for a matcher that no row can satisfy.
using MatcherPtr = std::unique_ptr<Matcher>;

template <typename Narrowing>
[[nodiscard]] MatcherPtr MakeMatcher(Matcher::Cost cost, Narrowing narrowing) {
  class Made final : public Matcher {
   public:
    Made(Cost cost, Narrowing narrowing) : Matcher(cost), narrowing_(std::move(narrowing)) {}
    void Narrow(RowSet& rows) override { narrowing_(rows); }

   private:
    Narrowing narrowing_;
  };
  return std::make_unique<Made>(cost, std::move(narrowing));
}

[[nodiscard]] MatcherPtr MatchEveryRow();
[[nodiscard]] MatcherPtr MatchAllOf(std::vector<MatcherPtr> matchers);

// Prepares the conjunction of `clauses`. `visited` is how many rows it will be shown in all, which
// decides between scanning those rows and reading postings.
[[nodiscard]] MatcherPtr BindQueries(std::span<const Query* const> clauses, const Level& level,
                                     uint32_t visited);

// Visits the items of `parents`, a window at a time.
template <typename Visit>
void ForEachItemWindow(const Level& items, const RowSet& parents, Visit visit) {
  for (Span left = items.ItemsOf(parents.window()); !left.empty();) {
    RowSet rows = RowSet::All({left.begin, std::min(left.end, left.begin + RowSet::kMaxRows)});
    left.begin = rows.window().end;
    rows.KeepIf([&](uint32_t item) { return parents.Has(items.ParentOf(item)); });
    if (!rows.empty()) visit(rows);
  }
}

}  // namespace ordex
