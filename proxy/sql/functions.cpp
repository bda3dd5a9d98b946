#include <absl/strings/ascii.h>

#include <map>

#include "base/text.h"
#include "base/timestamp.h"
#include "proxy/sql/typing.h"

namespace ordex::sql {
namespace {

using Op = Expr::Op;
using Args = std::vector<Expr>;
using enum SqlType;

absl::StatusOr<std::string> WordOf(const Expr& arg) {
  if (arg.is_constant() && arg.number != kNull && (arg.type == kUnknown || arg.type == kText))
    return arg.text;
  return BadArgument("a unit or a time zone has to be a constant in quotes");
}

absl::StatusOr<TimePart> PartOf(const Expr& arg, TimePart last) {
  ASSIGN_OR_RETURN(const std::string word, WordOf(arg));
  const auto part = static_cast<TimePart>(
      std::ranges::find(kTimePartNames, absl::AsciiStrToLower(word)) - kTimePartNames.begin());
  if (part <= last) return part;
  return BadArgument("the unit {} is not supported", Quoted(word));
}

absl::StatusOr<std::string> ZoneOf(const Expr& arg) {
  ASSIGN_OR_RETURN(const std::string name, WordOf(arg));
  return ZoneNamed(name);
}

Made AsTime(Expr value) {
  return value.type == kTimestamp ? value : Coerce(std::move(value), kInstant);
}

Made AtTimeZone(Args& args) {
  ASSIGN_OR_RETURN(const std::string zone, ZoneOf(args[0]));
  ASSIGN_OR_RETURN(Expr time, AsTime(std::move(args[1])));
  return time.type == kInstant ? ToLocal(std::move(time), zone) : FromLocal(std::move(time), zone);
}

Made DateTrunc(Args& args) {
  ASSIGN_OR_RETURN(const TimePart unit, PartOf(args[0], TimePart::kYear));
  ASSIGN_OR_RETURN(const Expr time, AsTime(std::move(args[1])));
  if (args.size() == 2) return Truncate(unit, time);
  ASSIGN_OR_RETURN(const std::string zone, ZoneOf(args[2]));
  ASSIGN_OR_RETURN(const Expr local, ToLocal(time, zone));
  ASSIGN_OR_RETURN(Expr start, Truncate(unit, local));
  if (unit >= TimePart::kDay) return FromLocal(std::move(start), zone);
  // An hour that the clocks show twice stays two.
  ASSIGN_OR_RETURN(Expr since, Operator("-", local, std::move(start)));
  return Make(Op::kSubtract, kInstant, {time, std::move(since)});
}

Made ExtractPart(Args& args) {
  ASSIGN_OR_RETURN(const TimePart part, PartOf(args[0], TimePart::kEpoch));
  Expr time = std::move(args[1]);
  if (time.type != kInterval || part != TimePart::kEpoch || time.is_constant()) {
    ASSIGN_OR_RETURN(time, AsTime(std::move(time)));
  }
  // This changes nothing, but shows that a view by that unit will do.
  if (part >= TimePart::kHour && part != TimePart::kEpoch) {
    ASSIGN_OR_RETURN(time,
                     Truncate(part <= TimePart::kYear ? part : TimePart::kDay, std::move(time)));
  }
  return Make(Op::kExtract, kNumeric, {std::move(time)}, static_cast<Datum>(part));
}

Made DatePart(Args& args) {
  ASSIGN_OR_RETURN(Expr part, ExtractPart(args));
  return Cast(std::move(part), kFloat);
}

Made Coalesce(Args& args) {
  RETURN_IF_ERROR(Unify(args));
  Args arms;
  for (size_t i = 0; i + 1 < args.size(); ++i) {
    ASSIGN_OR_RETURN(Expr is_null, IsNull(args[i]));
    ASSIGN_OR_RETURN(arms.emplace_back(), Not(std::move(is_null)));
    arms.push_back(std::move(args[i]));
  }
  arms.push_back(std::move(args.back()));
  return Case(std::move(arms));
}

Made NullIf(Args& args) {
  ASSIGN_OR_RETURN(Expr is_equal, Operator("=", args[0], args[1]));
  return Case({std::move(is_equal), Null(), std::move(args[0])});
}

// They pass over nulls.
template <char kSign>
Made Extreme(Args& args) {
  ASSIGN_OR_RETURN(Expr second_wins, Operator(std::string(1, kSign), args[1], args[0]));
  ASSIGN_OR_RETURN(Expr first_lacks, IsNull(args[0]));
  return Case({std::move(second_wins), args[1], std::move(first_lacks), args[1], args[0]});
}

Made Abs(Args& args) {
  ASSIGN_OR_RETURN(Expr is_negative, Operator("<", args[0], Integer(0)));
  ASSIGN_OR_RETURN(Expr negated, Operator("-", Integer(0), args[0]));
  return Case({std::move(is_negative), std::move(negated), std::move(args[0])});
}

Made WithFraction(Expr value) {
  return value.type == kNumeric ? value : Coerce(std::move(value), kFloat);
}

Made Round(Args& args) {
  const Expr digits = args.size() > 1 ? args[1] : Integer(0);
  if (!digits.is_constant() || !IsWhole(digits.type) || digits.number < -20 || digits.number > 20)
    return BadArgument("the digits of round() are a constant from -20 to 20");
  if (args.size() > 1 && args[0].type == kFloat) {
    ASSIGN_OR_RETURN(args[0], Cast(std::move(args[0]), kNumeric));
  }
  ASSIGN_OR_RETURN(Expr value, args.size() > 1 ? Coerce(std::move(args[0]), kNumeric)
                                               : WithFraction(std::move(args[0])));
  const SqlType type = value.type;
  return Make(Op::kRound, type, {std::move(value)}, digits.number);
}

Made Floor(Args& args) {
  ASSIGN_OR_RETURN(Expr value, WithFraction(std::move(args[0])));
  const SqlType type = value.type;
  return Make(Op::kFloor, type, {std::move(value)});
}

Made Ceil(Args& args) {
  ASSIGN_OR_RETURN(args[0], Operator("-", Integer(0), std::move(args[0])));
  ASSIGN_OR_RETURN(Expr floor, Floor(args));
  return Operator("-", Integer(0), std::move(floor));
}

template <Op kOp, SqlType kType>
Made OfText(Args& args) {
  ASSIGN_OR_RETURN(Expr text, Coerce(std::move(args[0]), kText));
  return Make(kOp, kType, {std::move(text)});
}

Made DateOf(Args& args) { return Cast(std::move(args[0]), kDate); }

struct Function {
  size_t least;
  size_t most;
  Made (*call)(Args&);
};

}  // namespace

absl::StatusOr<std::string> ZoneNamed(std::string_view name) {
  if (EqualsIgnoringCase(name, "UTC")) return "UTC";
  if (const absl::StatusOr<absl::TimeZone> zone = ParseTimeZone(name);
      zone.ok() && name.contains('/'))
    return zone->name();
  return BadArgument("{} is not UTC or a time zone with a name like Asia/Shanghai", Quoted(name));
}

Made CallFunction(std::string_view name, std::vector<Expr> args) {
  static const std::map<std::string_view, Function> kFunctions = {
      {"abs", {1, 1, Abs}},
      {"ceil", {1, 1, Ceil}},
      {"ceiling", {1, 1, Ceil}},
      {"coalesce", {1, 100, Coalesce}},
      {"date", {1, 1, DateOf}},
      {"date_part", {2, 2, DatePart}},
      {"date_trunc", {2, 3, DateTrunc}},
      {"extract", {2, 2, ExtractPart}},
      {"floor", {1, 1, Floor}},
      {"greatest", {2, 2, Extreme<'>'>}},
      {"least", {2, 2, Extreme<'<'>}},
      {"length", {1, 1, OfText<Op::kLength, kInteger>}},
      {"lower", {1, 1, OfText<Op::kLower, kText>}},
      {"nullif", {2, 2, NullIf}},
      {"round", {1, 2, Round}},
      {"timezone", {2, 2, AtTimeZone}},
      {"upper", {1, 1, OfText<Op::kUpper, kText>}}};
  const auto found = kFunctions.find(name);
  if (found == kFunctions.end())
    return BadArgument("the function {}() is not supported", Printable(name));
  if (args.size() < found->second.least || args.size() > found->second.most)
    return BadArgument("{}() with {} arguments is not supported", name, args.size());
  return found->second.call(args);
}

}  // namespace ordex::sql
