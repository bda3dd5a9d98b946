#pragma once

#include <absl/container/inlined_vector.h>

#include <optional>
#include <string>
#include <vector>

#include "index/query/date_rounding.h"
#include "index/query/query.h"
#include "index/schema/mapping.h"

namespace ordex {

struct SortKey {
  ColumnRef column;
  FieldType type = FieldType::kLong;
  bool descending = false;
  bool by_largest = false;  // Which of a row's several values counts.
  bool missing_first = false;

  // What a row without a number sorts as: the far end of the type, as on Elasticsearch.
  [[nodiscard]] int64_t MissingNumber() const;
};

// A value for each SortKey. Only a missing term is std::monostate.
using SortValues = absl::InlinedVector<Value, 3>;

struct Aggregation {
  enum class Kind : uint8_t { kTerms, kDateHistogram, kSum, kMin, kMax, kAverage, kValueCount };

  // Orders buckets by their key, their count, or the metric of one child.
  struct Order {
    enum class By : uint8_t { kKey, kCount, kChild };
    By by = By::kKey;
    bool descending = false;
    uint32_t child = 0;
  };

  std::string name;
  Kind kind = Kind::kTerms;
  ColumnRef column;
  FieldType type = FieldType::kLong;
  Value missing;  // Stands in for rows without a value, if set.

  // The rest is for the two kinds that make buckets.
  DateRounding rounding;
  std::vector<Aggregation> children;
  std::vector<Order> order;  // Ascending keys break the remaining ties.
  uint32_t size = UINT32_MAX;
  uint64_t min_count = 1;            // With 0, a histogram has a bucket for every step in its span.
  std::optional<int64_t> span_from;  // Widen that span.
  std::optional<int64_t> span_to;

  [[nodiscard]] bool makes_buckets() const { return kind <= Kind::kDateHistogram; }
};

struct SearchRequest {
  // Only these merchants' orders are looked at, whatever the query. Sorted and distinct.
  std::optional<std::vector<std::string>> merchants;
  Query query;
  std::vector<Aggregation> aggregations;
  // Narrows the hits and the total, but not the aggregations.
  std::optional<Query> post_filter;

  // Requires: no two orders are equal on all the keys.
  std::vector<SortKey> sort;
  // Hits start after these values of the first keys. The total does not.
  SortValues after;
  uint32_t limit = 0;
  // Asks for every match, in no particular order and a few at a time, in place of all of the above.
  bool is_scan = false;
};

// Compares on as many keys as both have. Negative if `a` comes first.
[[nodiscard]] int CompareSortValues(const std::vector<SortKey>& keys, const SortValues& a,
                                    const SortValues& b);

// The merchants to which `query` confines itself, and which are also in `allowed`. Nothing if
// neither names any.
[[nodiscard]] std::optional<std::vector<std::string>> NarrowMerchants(
    const Query& query, std::optional<std::vector<std::string>> allowed);

}  // namespace ordex
