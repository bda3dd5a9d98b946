#pragma once

#include <optional>

#include "index/report/expr.h"

// On numbers that are not null. Each gives nothing for a division by zero or a result that is out
// of its type's range.
namespace ordex {

// `op` is from kAdd to kModulo. A numeric is rounded to kNumericDigits, halves away from zero.
[[nodiscard]] std::optional<Datum> Calculate(Expr::Op op, SqlType type, Datum a, Datum b);
[[nodiscard]] std::optional<Datum> Round(SqlType type, Datum value, int digits);
[[nodiscard]] std::optional<Datum> Floor(SqlType type, Datum value);
[[nodiscard]] std::optional<Datum> ConvertNumber(SqlType from, SqlType to, Datum value);

}  // namespace ordex
