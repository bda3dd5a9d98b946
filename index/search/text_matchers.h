#pragma once

#include "index/search/matcher.h"
#include "index/segment/column.h"

// The leaves that have to read terms, or the order of tokens.
namespace ordex {

[[nodiscard]] MatcherPtr BindLeaf(const PatternQuery& query, const Column& column,
                                  uint32_t visited);
[[nodiscard]] MatcherPtr BindLeaf(const PhraseQuery& query, const Column& column, uint32_t visited);

}  // namespace ordex
