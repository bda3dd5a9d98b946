#pragma once

#include <string>
#include <vector>

#include "proxy/elastic/hit_writer.h"

namespace ordex {

struct InnerHits;

// What parts of a query want said of each hit: that they matched it, or which of its items did.
struct HitDetails {
  struct NamedQuery {
    std::string name;
    const Field* nested;  // Whose items it is about, or null.
    Query query;
  };

  std::vector<NamedQuery> named;
  std::vector<InnerHits> inner_hits;

  [[nodiscard]] bool empty() const { return named.empty() && inner_hits.empty(); }

  // For the items of `scope` that match `query`, which has `details` of its own.
  [[nodiscard]] absl::Status AddInnerHits(const QueryScope& scope, const Json& options,
                                          ScoredQuery query, HitDetails details);

  // The hit is `row` among the items of `nested`, or the order if that is null. These write the
  // member "matched_queries" and the member "inner_hits", unless they would be empty. `more` is
  // further members for the latter.
  void WriteNames(SingleOrder& order, const Field* nested, uint32_t row, JsonWriter& out) const;
  void WriteInnerHits(const HitContext& context, SingleOrder& order, const Field* nested,
                      uint32_t row, std::string_view more, JsonWriter& out) const;
};

struct InnerHits {
  std::string name;
  const Field* nested = nullptr;
  ScoredQuery query;
  HitDetails details;
  HitWriter writer;
  std::vector<SortKey> sort;
  Span page;
};

}  // namespace ordex
