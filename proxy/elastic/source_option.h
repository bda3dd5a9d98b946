#pragma once

#include <optional>

#include "base/json_filter.h"
#include "base/url.h"
#include "proxy/index_view.h"

namespace ordex {

// Reads "_source" from a body, or else the _source parameters of the URL. Returns the filter for
// what the caller wants and may see; nothing if no source is wanted.
[[nodiscard]] absl::StatusOr<std::optional<JsonFilter>> ReadSourceOption(const IndexView& index,
                                                                         const Json& option,
                                                                         const Target& target);

// The same before the index is known, and so with the personal fields still in.
[[nodiscard]] absl::StatusOr<std::optional<JsonFilter>> ReadWantedSource(const Json& option,
                                                                         const Target& target);

}  // namespace ordex
