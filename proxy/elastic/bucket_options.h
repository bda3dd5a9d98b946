#pragma once

#include "base/json.h"
#include "index/query/search_request.h"

// The options of the aggregations that make buckets. The field and the children are read first.
namespace ordex {

[[nodiscard]] absl::Status ReadTermsOptions(const Json& json, Aggregation& aggregation);
[[nodiscard]] absl::Status ReadDateHistogramOptions(const Json& json, Aggregation& aggregation);

// Reads "asc" or "desc", in any case.
[[nodiscard]] absl::StatusOr<bool> ReadDescending(const Json& json);

}  // namespace ordex
