#pragma once

#include <absl/time/time.h>

#include <string_view>

#include "proxy/index_view.h"

namespace ordex {

[[nodiscard]] std::vector<std::string_view> ListFilterNames();
// Whether `name` is one of the order list's filters.
[[nodiscard]] bool IsListFilter(std::string_view name);
// The field behind a filter that takes a comma-separated list; empty for any other name.
[[nodiscard]] std::string_view FieldOfListFilter(std::string_view name);

// The query for one filter. `zone` is for dates without an offset. Requires: IsListFilter(name).
[[nodiscard]] absl::StatusOr<Query> ParseListFilter(const IndexView& index, std::string_view name,
                                                    std::string_view value, absl::TimeZone zone);

// The items of a comma-separated list. Refuses an empty one, since a filter that a bug left empty
// must not match every order.
[[nodiscard]] absl::StatusOr<std::vector<std::string_view>> SplitList(std::string_view list);

}  // namespace ordex
