#pragma once

#include <optional>

#include "base/json.h"
#include "base/url.h"
#include "proxy/order_search.h"

namespace ordex {

// A _search, and what its reply needs to know of it.
struct ElasticSearch {
  OrderSearch search;
  size_t sort_key_count = 0;  // Those that the user gave, which come first.
  std::optional<JsonFilter> source;
  int64_t total_up_to = kHighest;  // Negative if no total is wanted.
  bool total_as_integer = false;
  bool with_version = false;
  bool with_seq_no = false;
};

// `body` may be a JSON null. A parameter of the URL wins over the body.
[[nodiscard]] absl::StatusOr<ElasticSearch> ParseSearch(const IndexView& index, const Json& body,
                                                        const Target& target);

}  // namespace ordex
