#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <string>
#include <variant>

namespace ordex {

// What a column holds. Dates are integers in milliseconds, and booleans are 0 and 1.
enum class ValueKind : uint8_t {
  kInteger,
  kFloat,    // Held as SortableBits().
  kKeyword,  // Whole strings.
  kText,     // Tokens, in the order written.
  kPassage,  // Whole strings that are only searched for their parts, and so get no index.
};

[[nodiscard]] constexpr bool HasTerms(ValueKind kind) { return kind >= ValueKind::kKeyword; }

struct ColumnRef {
  uint32_t id = 0;
  ValueKind kind = ValueKind::kInteger;

  bool operator==(const ColumnRef&) const = default;
};

// The columns that every index has. They cover tombstones as well as orders.
inline constexpr ColumnRef kIdColumn{0, ValueKind::kKeyword};
inline constexpr ColumnRef kMerchantColumn{1, ValueKind::kKeyword};  // "" in a plain index.
inline constexpr ColumnRef kSeqColumn{2, ValueKind::kInteger};
inline constexpr ColumnRef kTermColumn{3, ValueKind::kInteger};
inline constexpr ColumnRef kVersionColumn{4, ValueKind::kInteger};
inline constexpr ColumnRef kRoutingColumn{5, ValueKind::kKeyword};  // In a plain index only.
inline constexpr ColumnRef kMarkerColumn{6, ValueKind::kInteger};   // Only markers have a value.
inline constexpr ColumnRef kMoveColumn{7, ValueKind::kInteger};  // The move that brought the row.
// A column that no segment has.
inline constexpr ColumnRef kAbsentColumn{15, ValueKind::kInteger};
inline constexpr uint32_t kFirstFieldColumn = 16;

// Fields take every other column. The one after it says which item each value belongs to, if the
// field is inside a nested one.
[[nodiscard]] constexpr ColumnRef OwnersOf(ColumnRef column) {
  return {column.id + 1, ValueKind::kInteger};
}

inline constexpr int64_t kLowest = std::numeric_limits<int64_t>::min();
inline constexpr int64_t kHighest = std::numeric_limits<int64_t>::max();

// One value of a column, or none.
using Value = std::variant<std::monostate, int64_t, std::string>;

// An integer that sorts as `value` does, so that one set of code serves all numbers.
[[nodiscard]] constexpr int64_t SortableBits(double value) {
  const auto bits = std::bit_cast<int64_t>(value);
  return bits < 0 ? bits ^ kHighest : bits;
}

[[nodiscard]] constexpr double FromSortableBits(int64_t bits) {
  return std::bit_cast<double>(bits < 0 ? bits ^ kHighest : bits);
}

// The number that a column's value stands for. A long double holds every long and every double.
[[nodiscard]] constexpr long double NumberOf(ValueKind kind, int64_t value) {
  return kind == ValueKind::kFloat ? FromSortableBits(value) : static_cast<long double>(value);
}

// What a row says of its order. A segment keeps markers among its tombstones.
enum class Presence : uint8_t {
  kOrder,
  kTombstone,  // It was deleted.
  kMarker,     // It has moved to another shard.
};

// Says which write made a row.
struct Stamp {
  int64_t version = 0;  // Counts the order's writes, across deletes, unless the writer sets it.
  int64_t term = 0;     // Counts the shard's primaries.
  int64_t seq = 0;      // Counts the shard's writes, from 1.

  bool operator==(const Stamp&) const = default;
};

}  // namespace ordex
