#include "index/query/aggregation.h"

#include <cmath>

namespace ordex {

int64_t Aggregation::FloorOf(int64_t value) const {
  if (kind == Kind::kDateHistogram) return rounding.Floor(value - shift) + shift;
  const double number =
      column.kind == ValueKind::kFloat ? FromSortableBits(value) : static_cast<double>(value);
  return SortableBits((std::floor((number - offset) / interval) * interval) + offset + 0.0);
}

int64_t Aggregation::KeyAfter(int64_t key) const {
  if (kind == Kind::kDateHistogram) return rounding.Next(key - shift) + shift;
  const double next =
      ((std::round((FromSortableBits(key) - offset) / interval) + 1) * interval) + offset;
  return std::max(key + 1, SortableBits(next));  // A step may be too small for so large a number.
}

}  // namespace ordex
