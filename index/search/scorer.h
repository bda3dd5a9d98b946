#pragma once

#include <span>
#include <vector>

#include "index/query/scoring.h"
#include "index/search/matcher.h"
#include "index/search/text_matchers.h"

namespace ordex {

// A Scoring, prepared for one level of a segment. Not thread-safe.
class Scorer {
 public:
  // Both must outlive this. `visited` is as for BindQueries().
  Scorer(const Scoring& scoring, const Level& level, uint32_t visited);

  // Adds each row's score to its entry. `scores` covers the window of `rows`.
  void Add(RowSet rows, std::span<float> scores);

 private:
  void AddText(const RowSet& rows, std::span<float> scores) const;
  void AddBest(const RowSet& rows, std::span<float> scores);
  void AddItems(const RowSet& rows, std::span<float> scores);

  const Scoring& scoring_;
  const Level& level_;
  MatcherPtr condition_;
  std::vector<Scorer> parts_;
};

}  // namespace ordex
