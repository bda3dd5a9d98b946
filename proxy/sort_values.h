#pragma once

#include <span>

#include "base/json.h"
#include "base/json_writer.h"
#include "index/query/search_request.h"

// The place of a hit in its sort, as JSON: the "sort" of a hit, "search_after", and a cursor.
namespace ordex {

// An array with a value for each of `keys`.
void WriteSortValues(std::span<const SortKey> keys, const SortValues& values, JsonWriter& out);

[[nodiscard]] absl::StatusOr<SortValues> ReadSortValues(std::span<const SortKey> keys,
                                                        const Json& array);

}  // namespace ordex
