#include "index/report/arithmetic.h"

#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>

namespace ordex {
namespace {

using Op = Expr::Op;
using Wide = boost::multiprecision::int256_t;

constexpr Datum kNumericLimit = Datum{100'000'000'000'000} * kNumericOne * kNumericOne;

std::optional<Datum> InRange(SqlType type, Datum value) {
  const bool fits = type == SqlType::kNumeric ? value < kNumericLimit && value > -kNumericLimit
                                              : value == static_cast<int64_t>(value);
  return fits ? std::optional(value) : std::nullopt;
}

std::optional<Datum> Finite(double value) {
  return std::isfinite(value) ? std::optional(FloatDatum(value)) : std::nullopt;
}

template <typename Integer>
Integer DivideRounding(const Integer& a, const Integer& b) {
  const auto size_of = [](const Integer& x) { return x < 0 ? Integer(-x) : x; };
  const Integer left_over = size_of(a % b);
  if (left_over < size_of(b) - left_over) return a / b;
  return (a / b) + ((a < 0) == (b < 0) ? 1 : -1);
}

std::optional<Datum> MultiplyAndDivide(Datum a, Datum b, Datum divisor) {
  if (Datum product = 0; !__builtin_mul_overflow(a, b, &product))
    return InRange(SqlType::kNumeric, DivideRounding(product, divisor));
  const Wide result = DivideRounding<Wide>(Wide(a) * Wide(b), Wide(divisor));
  if (result >= Wide(kNumericLimit) || result <= Wide(-kNumericLimit)) return std::nullopt;
  return static_cast<Datum>(result);
}

std::optional<Datum> CalculateFloat(Op op, double a, double b) {
  switch (op) {
    case Op::kAdd: return Finite(a + b);
    case Op::kSubtract: return Finite(a - b);
    case Op::kMultiply: return Finite(a * b);
    default: return Finite(op == Op::kDivide ? a / b : std::fmod(a, b));
  }
}

}  // namespace

std::optional<Datum> Calculate(Op op, SqlType type, Datum a, Datum b) {
  if (type == SqlType::kFloat) return CalculateFloat(op, FloatOf(a), FloatOf(b));
  if (op >= Op::kDivide && b == 0) return std::nullopt;
  const bool is_numeric = type == SqlType::kNumeric;
  Datum result = 0;
  switch (op) {
    case Op::kAdd:
      return __builtin_add_overflow(a, b, &result) ? std::nullopt : InRange(type, result);
    case Op::kSubtract:
      return __builtin_sub_overflow(a, b, &result) ? std::nullopt : InRange(type, result);
    case Op::kMultiply:
      if (is_numeric) return MultiplyAndDivide(a, b, kNumericOne);
      return __builtin_mul_overflow(a, b, &result) ? std::nullopt : InRange(type, result);
    case Op::kDivide:
      return is_numeric ? MultiplyAndDivide(a, kNumericOne, b) : InRange(type, a / b);
    default: return a % b;
  }
}

std::optional<Datum> Round(SqlType type, Datum value, int digits) {
  if (type == SqlType::kFloat) return FloatDatum(std::nearbyint(FloatOf(value)));
  Datum step = 1;
  for (int i = digits; i < kNumericDigits; ++i) step *= 10;
  return InRange(type, DivideRounding(value, step) * step);
}

std::optional<Datum> Floor(SqlType type, Datum value) {
  if (type == SqlType::kFloat) return FloatDatum(std::floor(FloatOf(value)));
  const Datum left_over = value % kNumericOne;
  return InRange(type, value - left_over - (left_over < 0 ? kNumericOne : 0));
}

std::optional<Datum> ConvertNumber(SqlType from, SqlType to, Datum value) {
  if (from == to) return value;
  if (to == SqlType::kFloat)
    return FloatDatum(static_cast<double>(static_cast<long double>(value) /
                                          (from == SqlType::kNumeric ? kNumericOne : 1)));
  if (from == SqlType::kFloat) {
    const double number = FloatOf(value);
    if (std::abs(number) > 1e26) return std::nullopt;
    return InRange(to,
                   static_cast<Datum>(std::nearbyint(static_cast<long double>(number) *
                                                     (to == SqlType::kNumeric ? kNumericOne : 1))));
  }
  if (to == SqlType::kNumeric) return MultiplyAndDivide(value, kNumericOne, 1);
  return InRange(to, from == SqlType::kNumeric ? DivideRounding<Datum>(value, kNumericOne) : value);
}

}  // namespace ordex
