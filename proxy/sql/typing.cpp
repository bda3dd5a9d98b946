#include "proxy/sql/typing.h"

#include "base/text.h"
#include "index/query/term_pattern.h"
#include "index/report/evaluator.h"

namespace ordex::sql {
namespace {

using Op = Expr::Op;
using enum SqlType;

constexpr size_t kMaxParts = 20'000;
constexpr size_t kMaxDepth = 64;

size_t DepthOf(const Expr& expr, size_t& part_count) {
  size_t depth = 0;
  part_count += 1 + (expr.text.size() / 100);
  for (const Expr& arg : expr.args) depth = std::max(depth, DepthOf(arg, part_count));
  return depth + 1;
}

bool Holds(SqlType wide, SqlType narrow) {
  return narrow == wide || narrow == kUnknown ||
         (narrow < wide &&
          ((IsNumber(narrow) && IsNumber(wide)) || (IsTime(narrow) && IsTime(wide))));
}

Made Compare(std::string_view name, Expr a, Expr b) {
  std::vector<Expr> sides = {std::move(a), std::move(b)};
  RETURN_IF_ERROR(Unify(sides));
  for (const Expr& side : sides) {
    if (side.type == kInterval && side.is_constant() && side.number != kNull &&
        MonthsOf(side.number) != 0)
      return BadArgument("an interval of months cannot be compared; write it in days");
  }
  const bool is_equality = name == "=" || name == "<>";
  if (name == ">" || name == "<=" || (is_equality && sides[0].is_constant()))
    std::swap(sides[0], sides[1]);
  ASSIGN_OR_RETURN(Expr test,
                   Make(is_equality ? Op::kEqual : Op::kLess, kBoolean, std::move(sides)));
  return name.size() == 1 ? test : Not(std::move(test));
}

Made CalculateTimes(Op op, Expr a, Expr b) {
  if (op == Op::kAdd && !IsTime(a.type)) std::swap(a, b);
  if (b.type == kUnknown) {
    ASSIGN_OR_RETURN(b, Coerce(std::move(b), op == Op::kAdd ? kInterval : a.type));
  }
  if (a.type == kDate && IsWhole(b.type)) {
    ASSIGN_OR_RETURN(b, Make(Op::kMultiply, kBigint, {std::move(b), Integer(kDayMillis)}));
    return Make(op, kDate, {std::move(a), std::move(b)});
  }
  if (IsTime(a.type) && b.type == kInterval) {
    const SqlType type = std::max(a.type, kTimestamp);
    return Make(op, type, {std::move(a), std::move(b)});
  }
  if (op != Op::kSubtract || !IsTime(a.type) || !IsTime(b.type))
    return BadArgument("{} and {} cannot be added or subtracted", NameOf(a.type), NameOf(b.type));
  const bool is_in_days = a.type == kDate && b.type == kDate;
  ASSIGN_OR_RETURN(Expr span,
                   Make(op, is_in_days ? kBigint : kInterval, {std::move(a), std::move(b)}));
  return is_in_days ? Make(Op::kDivide, kInteger, {std::move(span), Integer(kDayMillis)}) : span;
}

}  // namespace

Made Number(std::string_view text) {
  if (const std::optional<int64_t> whole = ParseNumber<int64_t>(text)) return Integer(*whole);
  ASSIGN_OR_RETURN(const Datum value, ParseDatum(kNumeric, text));
  return Expr::Constant(kNumeric, value);
}

Made Make(Op op, SqlType type, std::vector<Expr> args, Datum number, std::string text) {
  Expr expr{op, type, std::move(args), number, std::move(text)};
  if (size_t part_count = 0; DepthOf(expr, part_count) > kMaxDepth || part_count > kMaxParts)
    return Error(Fault::kTooLarge, "an expression may have {} parts, {} deep", kMaxParts,
                 kMaxDepth);
  return std::ranges::all_of(expr.args, &Expr::is_constant) ? Evaluator::Fold(expr) : expr;
}

Made Cast(Expr value, SqlType type) {
  const SqlType from = value.type;
  if (from == kUnknown && value.number != kNull) {
    ASSIGN_OR_RETURN(const Datum parsed, ParseDatum(type, value.text));
    return Expr::Constant(type, parsed);
  }
  if (from == kTimestamp || from == kInstant) {
    if (type == kDate) {
      ASSIGN_OR_RETURN(value, Truncate(TimePart::kDay, std::move(value)));
    }
  }
  if (from == kUnknown || from == type || (IsTime(from) && IsTime(type)) ||
      (IsWhole(from) && IsWhole(type))) {
    value.type = type;
    return value;
  }
  if (from == kText || (type == kText && from <= kDate) || (from <= kFloat && IsNumber(type)))
    return Make(Op::kCast, type, {std::move(value)});
  return BadArgument("a cast from {} to {} is not supported", NameOf(from), NameOf(type));
}

Made Coerce(Expr value, SqlType type) {
  if (Holds(type, value.type)) return Cast(std::move(value), type);
  return BadArgument("this needs the type {}, and has {}", NameOf(type), NameOf(value.type));
}

absl::Status Unify(std::span<Expr> values) {
  SqlType type = kUnknown;
  for (const Expr& value : values) {
    if (!Holds(type, value.type) && !Holds(value.type, type))
      return BadArgument("the types {} and {} do not match", NameOf(type), NameOf(value.type));
    type = std::max(type, value.type);
  }
  for (Expr& value : values) {
    ASSIGN_OR_RETURN(value, Cast(std::move(value), type == kUnknown ? kText : type));
  }
  return absl::OkStatus();
}

Made Operator(std::string_view name, Expr a, Expr b) {
  if (std::ranges::count(Split("= <> < > <= >=", ' '), name) > 0)
    return Compare(name, std::move(a), std::move(b));
  if (name == "||") {
    ASSIGN_OR_RETURN(a, Cast(std::move(a), kText));
    ASSIGN_OR_RETURN(b, Cast(std::move(b), kText));
    return Make(Op::kConcat, kText, {std::move(a), std::move(b)});
  }
  const size_t place = std::string_view("+-*/%").find(name);
  if (name.size() != 1 || place == std::string_view::npos)
    return BadArgument("the operator {} is not supported", Printable(name));
  const auto op = static_cast<Op>(static_cast<size_t>(Op::kAdd) + place);
  if (op <= Op::kSubtract && (IsTime(a.type) || IsTime(b.type)))
    return CalculateTimes(op, std::move(a), std::move(b));
  if (op == Op::kMultiply && std::max(a.type, b.type) == kInterval &&
      IsWhole(std::min(a.type, b.type)))
    return Make(op, kInterval, {std::move(a), std::move(b)});
  std::vector<Expr> sides = {std::move(a), std::move(b)};
  RETURN_IF_ERROR(Unify(sides));
  const SqlType type = sides[0].type;
  if (!IsNumber(type))
    return BadArgument("the operator {} does not take the type {}", name, NameOf(type));
  return Make(op, type, std::move(sides));
}

Made Not(Expr condition) {
  ASSIGN_OR_RETURN(condition, Coerce(std::move(condition), kBoolean));
  if (condition.op == Op::kNot) return std::move(condition.args[0]);
  return Make(Op::kNot, kBoolean, {std::move(condition)});
}

Made Connect(Op op, std::vector<Expr> conditions) {
  for (Expr& condition : conditions) {
    ASSIGN_OR_RETURN(condition, Coerce(std::move(condition), kBoolean));
  }
  return conditions.size() == 1 ? std::move(conditions[0])
                                : Make(op, kBoolean, std::move(conditions));
}

Made IsNull(Expr value) { return Make(Op::kIsNull, kBoolean, {std::move(value)}); }

Made In(Expr value, std::vector<Expr> list) {
  list.insert(list.begin(), std::move(value));
  RETURN_IF_ERROR(Unify(list));
  std::vector<Expr> known = {list[0]};
  std::vector<Expr> tests;
  for (Expr& other : std::span(list).subspan(1)) {
    if (other.is_constant() && other.number != kNull) {
      known.push_back(std::move(other));
    } else {
      ASSIGN_OR_RETURN(tests.emplace_back(), Compare("=", list[0], std::move(other)));
      if (tests.size() > 100)
        return BadArgument("IN takes at most 100 values that are not constants");
    }
  }
  std::sort(known.begin() + 1, known.end(), [](const Expr& a, const Expr& b) {
    return std::tie(a.number, a.text) < std::tie(b.number, b.text);
  });
  if (known.size() > 1) {
    ASSIGN_OR_RETURN(tests.emplace_back(), Make(Op::kIn, kBoolean, std::move(known)));
  }
  return Connect(Op::kOr, std::move(tests));
}

Made Like(Expr value, Expr pattern, bool ignores_case) {
  for (Expr* side : {&value, &pattern}) {
    ASSIGN_OR_RETURN(*side, ignores_case ? CallFunction("lower", {std::move(*side)})
                                         : Coerce(std::move(*side), kText));
  }
  if (!pattern.is_constant()) return BadArgument("the pattern of LIKE has to be a constant");
  if (pattern.number == kNull) return Expr::Constant(kBoolean, kNull);
  std::string wildcard;
  for (size_t at = 0; at < pattern.text.size(); ++at) {
    const char c = pattern.text[at];
    if (c == '\\' && ++at == pattern.text.size())
      return BadArgument("the pattern of LIKE ends in a backslash");
    wildcard += c == '%' ? "*" : (c == '_' ? "?" : EscapeWildcard(pattern.text.substr(at, 1)));
  }
  RETURN_IF_ERROR(TermPattern::Compile(TermPattern::Kind::kWildcard, wildcard).status());
  return Make(Op::kLike, kBoolean, {std::move(value)}, 0, std::move(wildcard));
}

Made Case(std::vector<Expr> args) {
  const auto is_value = [&args](size_t i) { return i % 2 == 1 || i + 1 == args.size(); };
  std::vector<Expr> values;
  for (size_t i = 0; i < args.size(); ++i) {
    if (is_value(i)) values.push_back(std::move(args[i]));
  }
  RETURN_IF_ERROR(Unify(values));
  for (size_t i = 0; i < args.size(); ++i) {
    ASSIGN_OR_RETURN(args[i],
                     is_value(i) ? std::move(values[i / 2]) : Coerce(std::move(args[i]), kBoolean));
  }
  const SqlType type = args.back().type;
  return Make(Op::kCase, type, std::move(args));
}

Made ToLocal(Expr instant, const std::string& zone) {
  return zone == "UTC" ? Cast(std::move(instant), kTimestamp)
                       : Make(Op::kToLocal, kTimestamp, {std::move(instant)}, 0, zone);
}

Made FromLocal(Expr local, const std::string& zone) {
  return zone == "UTC" ? Cast(std::move(local), kInstant)
                       : Make(Op::kFromLocal, kInstant, {std::move(local)}, 0, zone);
}

Made Truncate(TimePart unit, Expr time) {
  const SqlType type = time.type == kDate ? kInstant : time.type;
  return Make(Op::kTruncate, type, {std::move(time)}, static_cast<Datum>(unit));
}

}  // namespace ordex::sql
