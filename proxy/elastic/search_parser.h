#pragma once

#include "base/json.h"
#include "base/url.h"
#include "proxy/elastic/aggregations/presenter.h"
#include "proxy/elastic/hit_writer.h"
#include "proxy/order_search.h"

namespace ordex {

// A _search, and what its reply needs to know of it.
struct ElasticSearch {
  OrderSearch search;
  HitWriter hits;
  std::vector<Presenter> presenters;
  float uniform_score = -1;        // Of every match, or negative if they differ.
  int64_t total_up_to = kHighest;  // Negative if no total is wanted.
  bool total_as_integer = false;
  bool has_typed_keys = false;
};

// `body` may be a JSON null. A parameter of the URL wins over the body.
[[nodiscard]] absl::StatusOr<ElasticSearch> ParseSearch(const IndexView& index, const Json& body,
                                                        const Target& target);

}  // namespace ordex
