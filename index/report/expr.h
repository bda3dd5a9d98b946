#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "index/report/datum.h"

namespace ordex {

// An expression whose types have been checked: the arguments of an operator have the same one.
struct Expr {
  enum class Op : uint8_t {
    kConstant,  // `number`, or `text` for a text that is not null.
    // Inputs.
    kField,    // The field `text` of the table `number`, where 0 is the one that is scanned.
    kElement,  // The field `text` in the element that was unnested.
    kColumn,   // The column `number` of a table of groups.
    // These evaluate only the arguments that they need, and look at nulls.
    kAnd,
    kOr,
    kCase,  // Pairs of a condition and a value, and then the value for the rest.
    kIsNull,
    kIn,  // The first is among the others, which are constants in ascending order.
    // The rest are null if an argument is.
    kNot,
    kEqual,
    kLess,
    kAdd,
    kSubtract,
    kMultiply,
    kDivide,
    kModulo,
    kRound,  // To `number` digits after the point.
    kFloor,
    kCast,
    kLike,  // `text` is a wildcard pattern.
    kLower,
    kUpper,
    kLength,
    kConcat,
    kToLocal,  // `text` is the zone.
    kFromLocal,
    kTruncate,  // `number` is the TimePart.
    kExtract,
  };

  Op op = Op::kConstant;
  SqlType type = SqlType::kBoolean;
  std::vector<Expr> args;
  Datum number = 1;
  std::string text;

  [[nodiscard]] static Expr Constant(SqlType type, Datum value) {
    if (!IsText(type) || value == kNull) return {Op::kConstant, type, {}, value};
    return {Op::kConstant, type, {}, 0, std::string(TextOf(value))};
  }
  [[nodiscard]] static Expr Column(SqlType type, size_t place) {
    return {Op::kColumn, type, {}, place};
  }
  // Their conjunction.
  [[nodiscard]] static Expr Both(Expr a, Expr b) {
    if (a.is_true() || b.is_true()) return a.is_true() ? b : a;
    return {Op::kAnd, SqlType::kBoolean, {std::move(a), std::move(b)}};
  }

  [[nodiscard]] bool is_constant() const { return op == Op::kConstant; }
  [[nodiscard]] bool is_input() const { return op >= Op::kField && op <= Op::kColumn; }
  [[nodiscard]] bool is_true() const {
    return is_constant() && type == SqlType::kBoolean && number == 1;
  }
  // Of a constant.
  [[nodiscard]] Datum value() const {
    return IsText(type) && number != kNull ? TextDatum(text) : number;
  }

  // Whether they have the same values. A type that only widens another does not count.
  bool operator==(const Expr& other) const {
    return op == other.op && number == other.number && text == other.text && args == other.args &&
           (type == other.type || (op != Op::kCast && ((IsWhole(type) && IsWhole(other.type)) ||
                                                       (IsTime(type) && IsTime(other.type)))));
  }

  template <typename Visit>
  void ForEachPart(Visit& visit) const {
    visit(*this);
    for (const Expr& arg : args) arg.ForEachPart(visit);
  }
  template <typename Predicate>
  [[nodiscard]] bool Has(Predicate holds) const {
    return holds(*this) ||
           std::ranges::any_of(args, [&holds](const Expr& arg) { return arg.Has(holds); });
  }
};

}  // namespace ordex
