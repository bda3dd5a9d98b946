#pragma once

#include "base/json.h"
#include "index/query/sort_key.h"
#include "proxy/elastic/scored_query.h"

namespace ordex {

// Reads "sort" from a body, or else the URL's parameter, such as amount:desc,_id, if that is not
// null.
[[nodiscard]] absl::StatusOr<std::vector<SortKey>> ParseSort(const QueryScope& scope,
                                                             const Json& json,
                                                             const std::string* parameter);

// Reads "asc" or "desc", in any case.
[[nodiscard]] absl::StatusOr<bool> ReadDescending(const Json& json, bool fallback = false);

}  // namespace ordex
