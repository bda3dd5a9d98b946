#pragma once

#include <span>

#include "index/report/calendar.h"
#include "index/report/expr.h"

// Builds expressions by PostgreSQL's rules on types, in a session whose zone is UTC. Whatever has
// no input becomes a constant. A literal in quotes is a kUnknown constant with its `text`.
namespace ordex::sql {

using Made = absl::StatusOr<Expr>;

[[nodiscard]] inline Expr Null() { return Expr::Constant(SqlType::kUnknown, kNull); }
[[nodiscard]] inline Expr Integer(int64_t value) {
  return Expr::Constant(value == static_cast<int32_t>(value) ? SqlType::kInteger : SqlType::kBigint,
                        value);
}
[[nodiscard]] inline Expr Literal(std::string_view text) {
  return {Expr::Op::kConstant, SqlType::kUnknown, {}, 0, std::string(text)};
}
// From its digits, which may have a point or an exponent.
[[nodiscard]] Made Number(std::string_view text);

// Requires: the arguments have the types that `op` takes. Fails for one too large.
[[nodiscard]] Made Make(Expr::Op op, SqlType type, std::vector<Expr> args, Datum number = 0,
                        std::string text = {});

[[nodiscard]] Made Cast(Expr value, SqlType type);
// Only where that needs no CAST.
[[nodiscard]] Made Coerce(Expr value, SqlType type);
// Gives them the one type that holds them all; a text if none has a type.
[[nodiscard]] absl::Status Unify(std::span<Expr> values);

// `name` is the operator's sign.
[[nodiscard]] Made Operator(std::string_view name, Expr a, Expr b);
[[nodiscard]] Made Not(Expr condition);
[[nodiscard]] Made Connect(Expr::Op op, std::vector<Expr> conditions);
[[nodiscard]] Made IsNull(Expr value);
[[nodiscard]] Made In(Expr value, std::vector<Expr> list);
[[nodiscard]] Made Like(Expr value, Expr pattern, bool ignores_case);
// As Expr::Op::kCase has them.
[[nodiscard]] Made Case(std::vector<Expr> args);

// An instant on the zone's clock, and back. `zone` is as absl::TimeZone names it.
[[nodiscard]] Made ToLocal(Expr instant, const std::string& zone);
[[nodiscard]] Made FromLocal(Expr local, const std::string& zone);
[[nodiscard]] Made Truncate(TimePart unit, Expr time);

// A function that is no aggregate.
[[nodiscard]] Made CallFunction(std::string_view name, std::vector<Expr> args);
// Refuses an offset, whose sign PostgreSQL reads the other way round.
[[nodiscard]] absl::StatusOr<std::string> ZoneNamed(std::string_view name);

}  // namespace ordex::sql
