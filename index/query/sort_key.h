#pragma once

#include <absl/container/inlined_vector.h>

#include <vector>

#include "index/schema/mapping.h"

namespace ordex {

// What a sort can take besides columns: a row's score, an item's number in its order, and a row's
// place among all those of a pinned view.
inline constexpr ColumnRef kPlaceColumn{12, ValueKind::kInteger};
inline constexpr ColumnRef kScoreColumn{14, ValueKind::kFloat};
inline constexpr ColumnRef kItemColumn{13, ValueKind::kInteger};

struct SortKey {
  enum class Mode : uint8_t { kOneValue, kSum, kAverage, kMedian };

  ColumnRef column;
  FieldType type = FieldType::kLong;
  bool descending = false;
  bool by_largest = false;  // Which of a row's several values counts, if it is one of them.
  bool missing_first = false;
  Mode mode = Mode::kOneValue;
  Value missing;  // If set, it stands in for a missing value.

  // What a row without a number sorts as: the far end of the type, as on Elasticsearch.
  [[nodiscard]] int64_t MissingNumber() const;
  // Whether a column's codes alone give the order.
  [[nodiscard]] bool is_plain() const {
    return column != kScoreColumn && column != kPlaceColumn && mode == Mode::kOneValue &&
           missing.index() == 0;
  }
};

// A value for each SortKey. Only a missing term is std::monostate.
using SortValues = absl::InlinedVector<Value, 3>;

// Compares on as many keys as there are and both have. Negative if `a` comes first.
[[nodiscard]] int CompareSortValues(const std::vector<SortKey>& keys, const SortValues& a,
                                    const SortValues& b);

}  // namespace ordex
