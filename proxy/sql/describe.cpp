#include "proxy/sql/describe.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "base/text.h"
#include "index/report/calendar.h"

namespace ordex {
namespace {

using Op = Expr::Op;

std::string InQuotes(std::string_view text, const std::string& quote) {
  return quote + absl::StrReplaceAll(ToAbsl(text), {{quote, quote + quote}}) + quote;
}

std::string DescribePath(std::string_view path) {
  std::vector<std::string> names;
  for (const std::string_view name : Split(path, '.')) {
    const bool is_plain =
        !name.empty() && !IsDigit(name[0]) &&
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
    names.push_back(is_plain ? std::string(name) : InQuotes(name, "\""));
  }
  return fmt::to_string(fmt::join(names, "."));
}

std::string_view SignOf(Op op) {
  constexpr std::array<std::string_view, 7> kSigns = {" = ", " < ", " + ", " - ",
                                                      " * ", " / ", " % "};
  if (op == Op::kAnd || op == Op::kOr) return op == Op::kAnd ? " AND " : " OR ";
  if (op == Op::kConcat) return " || ";
  return op >= Op::kEqual && op <= Op::kModulo
             ? kSigns[static_cast<size_t>(op) - static_cast<size_t>(Op::kEqual)]
             : "";
}

}  // namespace

std::string Describe(const Expr& expr) {
  std::vector<std::string> args;
  args.reserve(expr.args.size());
  for (const Expr& arg : expr.args)
    args.push_back(arg.args.empty() || arg.op == Op::kTruncate ? Describe(arg)
                                                               : '(' + Describe(arg) + ')');
  switch (expr.op) {
    case Op::kConstant:
      if (expr.number == kNull) return "NULL";
      return expr.type <= SqlType::kFloat ? PrintDatum(expr.type, expr.number)
                                          : InQuotes(PrintDatum(expr.type, expr.value()), "'");
    case Op::kField:
    case Op::kElement: return DescribePath(expr.text);
    case Op::kColumn: return fmt::format("#{}", expr.number + 1);
    case Op::kNot: return "NOT " + args[0];
    case Op::kIsNull: return args[0] + " IS NULL";
    case Op::kIn:
      return fmt::format("{} IN ({})", args[0], fmt::join(std::span(args).subspan(1), ", "));
    case Op::kLike: return fmt::format("{} matches {}", args[0], InQuotes(expr.text, "'"));
    case Op::kCast: return fmt::format("{}::{}", args[0], NameOf(expr.type));
    case Op::kRound: return fmt::format("round({}, {})", args[0], expr.number);
    case Op::kFloor: return fmt::format("floor({})", args[0]);
    case Op::kLower: return fmt::format("lower({})", args[0]);
    case Op::kUpper: return fmt::format("upper({})", args[0]);
    case Op::kLength: return fmt::format("length({})", args[0]);
    case Op::kToLocal:
    case Op::kFromLocal: return fmt::format("{} AT TIME ZONE '{}'", args[0], expr.text);
    case Op::kTruncate:
    case Op::kExtract:
      return fmt::format("{}('{}', {})", expr.op == Op::kTruncate ? "date_trunc" : "date_part",
                         kTimePartNames[static_cast<size_t>(expr.number)], Describe(expr.args[0]));
    case Op::kCase: break;
    default: return fmt::to_string(fmt::join(args, SignOf(expr.op)));
  }
  std::string text = "CASE";
  for (size_t i = 0; i + 1 < args.size(); i += 2)
    text += fmt::format(" WHEN {} THEN {}", args[i], args[i + 1]);
  return fmt::format("{} ELSE {} END", text, args.back());
}

std::string Describe(const Measure& measure) {
  constexpr std::array<std::string_view, 5> kOpenings = {"count(", "sum(", "min(", "max(",
                                                         "count(DISTINCT "};
  return fmt::format("{}{})", kOpenings[static_cast<size_t>(measure.kind)],
                     measure.value.is_true() ? "*" : Describe(measure.value));
}

}  // namespace ordex
