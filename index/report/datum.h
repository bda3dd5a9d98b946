#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/status.h"
#include "index/value.h"

namespace ordex {

// A number's type can hold those before it, and so can a time's.
enum class SqlType : uint8_t {
  kUnknown,  // NULL, or a literal in quotes that has yet to meet a type.
  kBoolean,
  kInteger,
  kBigint,
  kNumeric,  // Times kNumericOne.
  kFloat,    // As SortableBits().
  kDate,     // These three are milliseconds since 1970, the first two on a clock with no zone.
  kTimestamp,
  kInstant,
  kInterval,  // Milliseconds, plus its months times kOneMonth.
  kText,      // An address and a size. It owns nothing.
  kJson,
};

// One value of any type. But for texts, they compare as these integers do.
using Datum = __int128;

inline constexpr Datum kNull = static_cast<Datum>(static_cast<unsigned __int128>(1) << 127);
inline constexpr int kNumericDigits = 12;
inline constexpr int64_t kNumericOne = 1'000'000'000'000;
inline constexpr Datum kOneMonth = Datum{1} << 64;
inline constexpr int64_t kDayMillis = 86'400'000;

[[nodiscard]] constexpr bool IsText(SqlType type) { return type >= SqlType::kText; }
[[nodiscard]] constexpr bool IsWhole(SqlType type) {
  return type == SqlType::kInteger || type == SqlType::kBigint;
}
[[nodiscard]] constexpr bool IsNumber(SqlType type) {
  return type >= SqlType::kInteger && type <= SqlType::kFloat;
}
[[nodiscard]] constexpr bool IsTime(SqlType type) {
  return type >= SqlType::kDate && type <= SqlType::kInstant;
}
[[nodiscard]] std::string_view NameOf(SqlType type);

[[nodiscard]] inline Datum TextDatum(std::string_view text) {
  return (static_cast<Datum>(text.size()) << 64) | reinterpret_cast<uintptr_t>(text.data());
}
[[nodiscard]] inline std::string_view TextOf(Datum datum) {
  return {std::bit_cast<const char*>(static_cast<uintptr_t>(datum)),
          static_cast<size_t>(datum >> 64)};
}
[[nodiscard]] inline Datum FloatDatum(double value) { return SortableBits(value + 0.0); }
[[nodiscard]] inline double FloatOf(Datum datum) {
  return FromSortableBits(static_cast<int64_t>(datum));
}
[[nodiscard]] inline int64_t MonthsOf(Datum interval) {
  return static_cast<int64_t>((interval - static_cast<int64_t>(interval)) / kOneMonth);
}

// Equal values give equal bytes. A text that is taken points into them.
void AppendDatum(SqlType type, Datum datum, std::string& out);
[[nodiscard]] Datum TakeDatum(std::string_view& bytes);

// As a query would write it. A text points into `text`.
[[nodiscard]] absl::StatusOr<Datum> ParseDatum(SqlType type, std::string_view text);
// Times are in ISO 8601. Requires: it is not null.
[[nodiscard]] std::string PrintDatum(SqlType type, Datum datum);

}  // namespace ordex
