#pragma once

#include "base/json.h"
#include "proxy/index_view.h"

// The queries of the DSL that test one field. Each takes what stands under its name. A query on a
// field that is not mapped matches nothing.
namespace ordex {

[[nodiscard]] absl::StatusOr<Query> ParseTermQuery(const IndexView& index, const Json& json);
[[nodiscard]] absl::StatusOr<Query> ParseTermsQuery(const IndexView& index, const Json& json);
[[nodiscard]] absl::StatusOr<Query> ParseIdsQuery(const IndexView& index, const Json& json);
[[nodiscard]] absl::StatusOr<Query> ParseRangeQuery(const IndexView& index, const Json& json);
[[nodiscard]] absl::StatusOr<Query> ParseExistsQuery(const IndexView& index, const Json& json);
[[nodiscard]] absl::StatusOr<Query> ParsePrefixQuery(const IndexView& index, const Json& json);
[[nodiscard]] absl::StatusOr<Query> ParseWildcardQuery(const IndexView& index, const Json& json);
[[nodiscard]] absl::StatusOr<Query> ParseMatchQuery(const IndexView& index, const Json& json);
[[nodiscard]] absl::StatusOr<Query> ParsePhraseQuery(const IndexView& index, const Json& json);

// Reads minimum_should_match, such as 2, -1 or "75%", for that many optional clauses.
[[nodiscard]] absl::StatusOr<uint32_t> ReadMinimumShouldMatch(const Json& json,
                                                              size_t clause_count);

}  // namespace ordex
