#pragma once

#include <vector>

#include "index/query/query.h"

namespace ordex {

// How to score the rows that a query has matched. A row that fails `condition` gets nothing from
// this part. Boosts and term statistics are in the weights, so every shard scores alike.
struct Scoring {
  enum class Kind : uint8_t {
    kConstant,
    kSum,    // Of the parts.
    kBest,   // The best part, and `weight` times the others.
    kText,   // BM25 of `phrase`, which may be one word.
    kItems,  // Of the one part, over the items of the nested field `phrase.column`.
  };
  enum class Mode : uint8_t { kAverage, kSum, kMax, kMin };

  Kind kind = Kind::kConstant;
  float weight = 0;
  Query condition;
  std::vector<Scoring> parts;
  PhraseQuery phrase;
  float average_length = 1;
  Mode mode = Mode::kAverage;
};

}  // namespace ordex
