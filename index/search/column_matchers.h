#pragma once

#include <vector>

#include "index/search/matcher.h"
#include "index/segment/column.h"

// The leaves that come down to "the row has one of these codes".
namespace ordex {

// Reads postings or scans the column, whichever is cheaper. `codes` is sorted and distinct.
[[nodiscard]] MatcherPtr MatchCodes(const Column& column, std::vector<uint64_t> codes,
                                    uint32_t visited);

[[nodiscard]] MatcherPtr BindLeaf(const NumberRangeQuery& query, const Column& column,
                                  uint32_t visited);
[[nodiscard]] MatcherPtr BindLeaf(const NumbersQuery& query, const Column& column,
                                  uint32_t visited);
[[nodiscard]] MatcherPtr BindLeaf(const TermRangeQuery& query, const Column& column,
                                  uint32_t visited);
[[nodiscard]] MatcherPtr BindLeaf(const TermsQuery& query, const Column& column, uint32_t visited);
[[nodiscard]] MatcherPtr BindLeaf(const ExistsQuery& query, const Column& column, uint32_t visited);

}  // namespace ordex
