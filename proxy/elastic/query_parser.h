#pragma once

#include "proxy/elastic/scored_query.h"

namespace ordex {

inline constexpr int kMaxQueryDepth = 30;
[[nodiscard]] absl::Status QueryIsTooDeep();

// Reads a query of the DSL, such as {"term": {"status": "paid"}}.
[[nodiscard]] absl::StatusOr<ScoredQuery> ParseQuery(QueryScope scope, const Json& json);
// The same where scores do not count.
[[nodiscard]] absl::StatusOr<Query> ParseFilter(QueryScope scope, const Json& json);

}  // namespace ordex
