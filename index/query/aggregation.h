#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "index/query/date_rounding.h"
#include "index/query/query.h"
#include "index/query/sort_key.h"

namespace ordex {

struct Aggregation {
  enum class Kind : uint8_t {
    // These make buckets.
    kTerms,
    kDateHistogram,
    kHistogram,
    kFilters,  // One for each filter, with its position as the key.
    kLevel,    // One, of the rows `ascents` levels up, or of the items at the end of `descents`.
    // These count each value, in buckets that are not shown.
    kCardinality,
    kPercentiles,
    kSum,
    kMin,
    kMax,
    kAverage,
    kValueCount,
    kStats,
    kTextLengths,  // Counts the rows that have words, and sums up their words.
    kTopHits,
  };

  // Orders buckets by their key, their count, or something inside them.
  struct Order {
    enum class By : uint8_t { kKey, kValue };
    By by = By::kKey;
    bool descending = false;
    std::vector<uint32_t>
        path;  // Through aggregations with one bucket. If it ends in no metric, the count.
    Kind metric = Kind::kSum;  // Which of its stats.
  };

  std::string name;
  Kind kind = Kind::kTerms;
  ColumnRef column = kAbsentColumn;
  FieldType type = FieldType::kLong;
  Value missing;               // Stands in for rows without a value, if set.
  bool keeps_missing = false;  // They get a bucket with no key.

  DateRounding rounding;
  int64_t shift = 0;    // Of a date histogram's buckets.
  double interval = 1;  // A histogram's keys are floats.
  double offset = 0;
  std::vector<Query> filters;
  uint32_t ascents = 0;
  std::vector<ColumnRef> descents;
  std::vector<SortKey> sort;  // Of top hits.
  std::vector<Aggregation> children;
  uint32_t size = UINT32_MAX;
  // A shard then needs only the first `size` keys from `first_key` on, in the one order given.
  bool is_paged = false;
  std::optional<Value> first_key;

  // No other shard adds to it, so this one may keep only the first `size` buckets in `order`.
  bool is_final = false;

  // The rest is applied once the shards' results are added up.
  std::vector<Order> order;          // Ascending keys break the remaining ties.
  uint64_t min_count = 1;            // With 0, a histogram has a bucket for every step in its span.
  std::optional<int64_t> span_from;  // Widen that span.
  std::optional<int64_t> span_to;
  std::function<bool(const Value&)> is_wanted;
  // With a `min_count` of 0, the terms that may get an empty bucket, in the order that suits them.
  std::vector<Value> known_terms;
  // If set, this and the first children below it give one list of buckets with keys of so
  // many parts. Each part has its own direction in `order`, and `after` is the last key not wanted.
  uint32_t key_parts = 0;
  SortValues after;

  [[nodiscard]] bool makes_buckets() const { return kind <= Kind::kLevel; }
  [[nodiscard]] bool is_histogram() const {
    return kind == Kind::kDateHistogram || kind == Kind::kHistogram;
  }
  [[nodiscard]] int64_t FloorOf(int64_t value) const;
  [[nodiscard]] int64_t KeyAfter(int64_t key) const;
  // That whose children are in each bucket.
  [[nodiscard]] const Aggregation& last_part() const {
    const Aggregation* part = this;
    for (uint32_t i = 1; i < key_parts; ++i) part = part->children.data();
    return *part;
  }
};

}  // namespace ordex
