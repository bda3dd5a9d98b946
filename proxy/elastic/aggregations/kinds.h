#pragma once

#include "proxy/elastic/aggregations/presenter.h"
#include "proxy/elastic/aggregations/value_source.h"

// Each Read function takes what stands under the name of its kind, and completes a Draft.
namespace ordex {

// It comes with its name, its kind and the aggregations inside it.
struct Draft {
  const QueryScope& scope;
  Aggregation& aggregation;
  Presenter& presenter;
  std::vector<HitWriter>& top_hits;
};

// In value_buckets.cpp.
[[nodiscard]] absl::Status ReadTerms(const Json& json, const Draft& draft);
[[nodiscard]] absl::Status ReadHistogram(const Json& json, const Draft& draft);
// What terms and multi_terms share: size, min_doc_count and order.
[[nodiscard]] absl::Status ReadRanking(const Json& json, Aggregation& aggregation);
void WriteLeftOut(const Shown& shown);
// Sets the field and the steps of either histogram. What it returns is for the keys.
[[nodiscard]] absl::StatusOr<ValueSource> ReadSteps(const QueryScope& scope, const Json& json,
                                                    Aggregation& aggregation);

// In compound_buckets.cpp.
[[nodiscard]] absl::Status ReadMultiTerms(const Json& json, const Draft& draft);
[[nodiscard]] absl::Status ReadComposite(const Json& json, const Draft& draft);

// In filter_buckets.cpp.
[[nodiscard]] absl::Status ReadFilter(const Json& json, const Draft& draft);
[[nodiscard]] absl::Status ReadFilters(const Json& json, const Draft& draft);
[[nodiscard]] absl::Status ReadMissing(const Json& json, const Draft& draft);
[[nodiscard]] absl::Status ReadRanges(const Json& json, const Draft& draft);
void WriteOnlyBucket(const Shown& shown);

// In metrics.cpp.
[[nodiscard]] absl::Status ReadMetric(const Json& json, const Draft& draft);
[[nodiscard]] absl::Status ReadPercentiles(const Json& json, const Draft& draft);

// In top_hits.cpp.
[[nodiscard]] absl::Status ReadTopHits(const Json& json, const Draft& draft);

}  // namespace ordex
