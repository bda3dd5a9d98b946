#pragma once

#include "base/json.h"
#include "base/url.h"
#include "proxy/elastic/aggregations/presenter.h"
#include "proxy/elastic/hit_details.h"
#include "proxy/order_search.h"

namespace ordex {

// What a search says that does not depend on its index, and how it is to be run.
struct SearchOptions {
  uint32_t offset = 0;
  uint32_t size = 0;
  int64_t total_up_to = kHighest;  // Negative if no total is wanted.
  bool total_as_integer = false;
  bool has_typed_keys = false;

  int64_t now = 0;
  bool is_scroll = false;
  bool shows_places = false;  // As the last value of a sort, to break its ties.
  bool has_several_indexes = false;

  // `body` may be a JSON null. A parameter of the URL wins over the body.
  [[nodiscard]] static absl::StatusOr<SearchOptions> Read(const Json& body, const Target& target);
};

// The inner hits of a collapse: more orders of a hit's group.
struct GroupHits {
  std::string name;
  HitWriter writer;
  Span page;
  std::vector<SortKey> sort;
  std::optional<ColumnRef> collapse;
};

// A _search of one index, and what its reply needs to know of it.
struct ElasticSearch {
  OrderSearch search;
  HitWriter hits;
  HitDetails details;
  std::vector<GroupHits> group_hits;
  std::vector<Presenter> presenters;
  std::vector<HitWriter> top_hits;
  float uniform_score = -1;  // Of every match, or negative if they differ.
};

[[nodiscard]] absl::StatusOr<ElasticSearch> ParseSearch(const IndexView& index, const Json& body,
                                                        const Target& target,
                                                        const SearchOptions& options);

// Only the query and the routing, for what needs no hits.
[[nodiscard]] absl::StatusOr<OrderSearch> ParseSelection(const IndexView& index, const Json& body,
                                                         const Target& target);

// The parameters that ParseSelection() reads.
inline constexpr std::string_view kSelectionParameters =
    "routing preference q df default_operator analyzer lenient analyze_wildcard";

}  // namespace ordex
