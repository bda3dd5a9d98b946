#pragma once

#include "base/json.h"
#include "proxy/index_view.h"

namespace ordex {

inline constexpr int kMaxQueryDepth = 30;

// Reads a query of the DSL, such as {"term": {"status": "paid"}}.
[[nodiscard]] absl::StatusOr<Query> ParseQuery(const IndexView& index, const Json& json);

}  // namespace ordex
