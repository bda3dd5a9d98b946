#pragma once

#include "index/search/matcher.h"
#include "index/segment/column.h"

// The leaves that have to read terms, or the order of tokens.
namespace ordex {

[[nodiscard]] MatcherPtr BindLeaf(const PatternQuery& query, const Column& column,
                                  uint32_t visited);
[[nodiscard]] MatcherPtr BindLeaf(const PhraseQuery& query, const Column& column, uint32_t visited);

// Finds any kind of phrase in a row, a position at a time. Exact ones have a quicker matcher.
class PhraseCounter {
 public:
  // Both must outlive this.
  PhraseCounter(const PhraseQuery& phrase, const Column& column);

  // Each occurrence counts 1, or less the further its words are from their places.
  [[nodiscard]] float FrequencyIn(uint32_t row) const;

 private:
  struct Word {
    int64_t place = 0;
    Span terms;
  };

  [[nodiscard]] float FrequencyInValue(Span entries) const;

  const Column& column_;
  int64_t slop_;
  uint32_t boundary_;
  std::vector<Word> words_;
};

}  // namespace ordex
