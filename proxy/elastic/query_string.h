#pragma once

#include "proxy/elastic/leaf_queries.h"

namespace ordex {

// Lucene's classic syntax, such as status:paid AND (teapot OR "tea cup"~1) -amount:[* TO 100}.
[[nodiscard]] ParsedQuery ParseQueryString(const QueryScope& scope, const Json& json);

}  // namespace ordex
