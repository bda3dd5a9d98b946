#include "proxy/sql/binder.h"

#include <map>

#include "base/text.h"

namespace ordex {
namespace {

using Op = Expr::Op;
using sql::Made;
using enum SqlType;

Made OfJson(const Json& value) {
  if (value.is_null()) return sql::Null();
  if (value.type == JsonType::kBoolean)
    return Expr::Constant(kBoolean, value.text == "true" ? 1 : 0);
  if (!value.is_scalar())
    return BadArgument("a parameter is a scalar, or for = ANY() an array of them");
  return value.is_string() ? sql::Literal(value.text) : sql::Number(value.text);
}

Made NotIf(bool is_negated, Made condition) {
  return is_negated && condition.ok() ? sql::Not(*std::move(condition)) : condition;
}

Made IsTrue(Expr condition) {
  return sql::CallFunction("coalesce", {std::move(condition), Expr::Constant(kBoolean, 0)});
}

Made IsSame(const Expr& a, const Expr& b) {
  ASSIGN_OR_RETURN(Expr a_lacks, sql::IsNull(a));
  ASSIGN_OR_RETURN(Expr b_lacks, sql::IsNull(b));
  ASSIGN_OR_RETURN(Expr is_equal, sql::Operator("=", a, b));
  return sql::CallFunction(
      "coalesce", {std::move(is_equal), Expr::Both(std::move(a_lacks), std::move(b_lacks))});
}

std::string NameOfNode(std::string_view kind) {
  static const std::map<std::string_view, std::string_view> kNames = {
      {"SubLink", "a subquery"},
      {"RowExpr", "a row of values"},
      {"A_ArrayExpr", "ARRAY[] outside ANY()"},
      {"CollateClause", "COLLATE"},
      {"GroupingSet", "ROLLUP, CUBE or GROUPING SETS"},
      {"GroupingFunc", "GROUPING()"},
      {"A_Indirection", "a subscript"},
      {"NamedArgExpr", "a named argument"},
      {"AEXPR_SIMILAR", "SIMILAR TO"},
      {"AEXPR_BETWEEN_SYM", "BETWEEN SYMMETRIC"},
      {"AEXPR_NOT_BETWEEN_SYM", "BETWEEN SYMMETRIC"}};
  const auto found = kNames.find(kind);
  return std::string(found != kNames.end() ? found->second : kind);
}

}  // namespace

Made Binder::Bind(const Json& node) {
  Made bound = BindBody(BodyOf(node));
  if (!bound.ok()) return tree_.At(BodyOf(node), bound.status());
  return bound;
}

Made Binder::BindCondition(const Json& node) {
  if (node.is_null()) return Expr();
  ASSIGN_OR_RETURN(Expr value, Bind(node));
  Made condition = sql::Coerce(std::move(value), kBoolean);
  RETURN_IF_ERROR(tree_.At(node, condition.status()));
  return condition;
}

Made Binder::BindOverGroups(const Json& node, std::vector<Measure>& measures) {
  measures_ = &measures;
  Made bound = Bind(node);
  measures_ = nullptr;
  return bound;
}

absl::StatusOr<std::vector<Expr>> Binder::BindAll(const Json& nodes) {
  std::vector<Expr> all;
  size_t part_count = 0;
  for (const Json& node : nodes) {
    ASSIGN_OR_RETURN(all.emplace_back(), Bind(node));
    if (all.back().Has([&part_count](const Expr& part) {
          return (part_count += 1 + (part.text.size() / 100)) > 100'000;
        }))
      return Error(Fault::kTooLarge, "the expression has too many parts");
  }
  return all;
}

Made Binder::BindBody(const Json& body) {
  const std::string_view kind = body.key;
  if (kind == "A_Const") return BindConstant(body);
  if (kind == "ColumnRef") return scope_.Find(NamesIn(body["fields"]));
  if (kind == "A_Expr") return BindOperator(body);
  if (kind == "NullTest" || kind == "BooleanTest") return BindTest(body);
  if (kind == "CaseExpr") return BindCase(body);
  if (kind == "TypeCast") return BindCast(body);
  if (kind == "FuncCall") return BindCall(body);
  if (kind == "ParamRef") {
    ASSIGN_OR_RETURN(const Json* value, ParameterOf(body));
    return OfJson(*value);
  }
  if (kind == "SQLValueFunction" &&
      (body["op"].text == "SVFOP_CURRENT_DATE" || body["op"].text == "SVFOP_CURRENT_TIMESTAMP"))
    return Now(body["op"].text == "SVFOP_CURRENT_DATE" ? kDate : kInstant);
  if (kind == "A_Indirection" &&
      BodyOf(body["arg"]).key == "ColumnRef") {  // As in (receiver).city.
    std::vector<std::string_view> names = NamesIn(BodyOf(body["arg"])["fields"]);
    std::ranges::copy(NamesIn(body["indirection"]), std::back_inserter(names));
    if (std::ranges::count(names, "*") == 0) return scope_.Find(names);
  }
  if (kind != "BoolExpr" && kind != "CoalesceExpr" && kind != "MinMaxExpr")
    return tree_.Unsupported(body, NameOfNode(kind));
  ASSIGN_OR_RETURN(std::vector<Expr> args, BindAll(body["args"]));
  if (kind == "CoalesceExpr") return sql::CallFunction("coalesce", std::move(args));
  if (kind == "MinMaxExpr")
    return sql::CallFunction(body["op"].text == "IS_GREATEST" ? "greatest" : "least",
                             std::move(args));
  const std::string_view op = body["boolop"].text;
  return op == "NOT_EXPR" ? sql::Not(std::move(args[0]))
                          : sql::Connect(op == "AND_EXPR" ? Op::kAnd : Op::kOr, std::move(args));
}

Made Binder::BindConstant(const Json& body) {
  const Json& value = BodyOf(body);
  if (value.key == "isnull") return sql::Null();
  if (value.key == "sval") return sql::Literal(value["sval"].text);
  if (value.key == "fval") return sql::Number(value["fval"].text);
  if (value.key == "boolval")
    return Expr::Constant(kBoolean, value["boolval"].text == "true" ? 1 : 0);
  if (value.key != "ival") return tree_.Unsupported(body, "a string of bits");
  ASSIGN_OR_RETURN(const int64_t number, tree_.IntegerOf(body));
  return sql::Integer(number);
}

absl::StatusOr<const Json*> Binder::ParameterOf(const Json& body) {
  constexpr size_t kMaxParameterBytes = size_t{4} << 20;
  size_t number = ParseNumber<size_t>(body["number"].text).value_or(0);
  for (const Json& value : given_.parameters != nullptr ? *given_.parameters : body["none"]) {
    if (--number != 0) continue;
    // Each use is a copy.
    parameter_bytes_ += value.raw.size();
    if (parameter_bytes_ <= kMaxParameterBytes) return &value;
    return Error(Fault::kTooLarge, "with each use counted, the parameters take more than {} MiB",
                 kMaxParameterBytes >> 20);
  }
  return BadArgument("there is no value for ${} in `params`", body["number"].text);
}

Made Binder::BindOperator(const Json& body) {
  const std::string_view kind = body["kind"].text;
  const std::string_view name = NamesIn(body["name"]).back();
  const bool is_sign = body["lexpr"].is_null() && (name == "-" || name == "+");
  if (body["lexpr"].is_null() && !is_sign)
    return BadArgument("the operator {} is not supported", Printable(name));
  ASSIGN_OR_RETURN(Expr left, is_sign ? sql::Integer(0) : Bind(body["lexpr"]));
  if (kind == "AEXPR_IN" || kind == "AEXPR_OP_ANY" || kind == "AEXPR_OP_ALL" ||
      kind.ends_with("BETWEEN"))
    return BindList(body, std::move(left));
  if (kind == "AEXPR_SIMILAR" || kind.ends_with("_SYM"))
    return tree_.Unsupported(body, NameOfNode(kind));
  ASSIGN_OR_RETURN(Expr right, Bind(body["rexpr"]));
  if (kind.ends_with("LIKE"))
    return NotIf(name[0] == '!',
                 sql::Like(std::move(left), std::move(right), kind == "AEXPR_ILIKE"));
  if (kind.ends_with("DISTINCT")) return NotIf(kind == "AEXPR_DISTINCT", IsSame(left, right));
  if (kind == "AEXPR_NULLIF")
    return sql::CallFunction("nullif", {std::move(left), std::move(right)});
  return sql::Operator(name, std::move(left), std::move(right));
}

Made Binder::BindList(const Json& body, Expr left) {
  const std::string_view kind = body["kind"].text;
  const std::string_view name = NamesIn(body["name"]).back();
  const Json& right = BodyOf(body["rexpr"]);
  ASSIGN_OR_RETURN(std::vector<Expr> list,
                   BindAll(right[right.key == "List" ? "items" : "elements"]));
  if (kind.ends_with("BETWEEN")) {
    ASSIGN_OR_RETURN(Expr from, sql::Operator(">=", left, std::move(list[0])));
    ASSIGN_OR_RETURN(Expr to, sql::Operator("<=", std::move(left), std::move(list[1])));
    return NotIf(kind == "AEXPR_NOT_BETWEEN",
                 sql::Connect(Op::kAnd, {std::move(from), std::move(to)}));
  }
  if (kind != "AEXPR_IN" && name != (kind == "AEXPR_OP_ANY" ? "=" : "<>"))
    return tree_.Unsupported(body, "ANY() but with =, or ALL() but with <>,");
  if (right.key == "ParamRef") {
    ASSIGN_OR_RETURN(const Json* values, ParameterOf(right));
    if (!values->is_array() || values->size > 10'000)
      return BadArgument("the parameter of ANY() is a JSON array, of up to 10000 values");
    for (const Json& value : *values) {
      ASSIGN_OR_RETURN(list.emplace_back(), OfJson(value));
    }
  } else if (right.key != "List" && right.key != "A_ArrayExpr") {  // As in 'gift' = ANY(tags).
    ASSIGN_OR_RETURN(Expr field, Bind(body["rexpr"]));
    if (name != "=" || !scope_.IsList(field))
      return tree_.Unsupported(
          body, "ALL() of a field, or ANY() of anything but ARRAY[], a parameter or a list field,");
    return sql::Operator("=", std::move(field), std::move(left));
  }
  return NotIf(name == "<>", sql::In(std::move(left), std::move(list)));
}

Made Binder::BindTest(const Json& body) {
  const std::string_view test = body[body.key == "NullTest" ? "nulltesttype" : "booltesttype"].text;
  const bool is_negated = test.starts_with("IS_NOT_");
  ASSIGN_OR_RETURN(Expr value, Bind(body["arg"]));
  if (test.ends_with("NULL") || test.ends_with("UNKNOWN"))
    return NotIf(is_negated, sql::IsNull(std::move(value)));
  ASSIGN_OR_RETURN(value, NotIf(test.ends_with("FALSE"), std::move(value)));
  return NotIf(is_negated, IsTrue(std::move(value)));
}

Made Binder::BindCase(const Json& body) {
  std::vector<Expr> arms;
  for (const Json& arm : body["args"]) {
    ASSIGN_OR_RETURN(Expr condition, Bind(BodyOf(arm)["expr"]));
    if (!body["arg"].is_null()) {
      ASSIGN_OR_RETURN(Expr subject, Bind(body["arg"]));
      ASSIGN_OR_RETURN(condition, sql::Operator("=", std::move(subject), std::move(condition)));
    }
    arms.push_back(std::move(condition));
    ASSIGN_OR_RETURN(arms.emplace_back(), Bind(BodyOf(arm)["result"]));
  }
  ASSIGN_OR_RETURN(arms.emplace_back(),
                   body["defresult"].is_null() ? sql::Null() : Bind(body["defresult"]));
  return sql::Case(std::move(arms));
}

Made Binder::BindCast(const Json& body) {
  static const std::map<std::string_view, SqlType> kTypes = {
      {"bool", kBoolean},        {"int2", kInteger},        {"int4", kInteger},
      {"int8", kBigint},         {"numeric", kNumeric},     {"float8", kFloat},
      {"text", kText},           {"varchar", kText},        {"date", kDate},
      {"timestamp", kTimestamp}, {"timestamptz", kInstant}, {"interval", kInterval}};
  const Json& declared = body["typeName"];
  const std::string_view name = NamesIn(declared["names"]).back();
  const auto type = kTypes.find(name);
  if (!declared["arrayBounds"].is_null()) return BadArgument("a cast to an array is not supported");
  if (type == kTypes.end()) return BadArgument("the type {} is not supported", Printable(name));
  ASSIGN_OR_RETURN(Expr value, Bind(body["arg"]));
  if (declared["typmods"].is_null()) return sql::Cast(std::move(value), type->second);
  if (type->second != kNumeric)
    return BadArgument("{} with a size or a unit after it is not supported", name);
  ASSIGN_OR_RETURN(const std::vector<Expr> sizes, BindAll(declared["typmods"]));
  ASSIGN_OR_RETURN(value, sql::Cast(std::move(value), kNumeric));
  return sql::CallFunction("round",
                           {std::move(value), sizes.size() > 1 ? sizes[1] : sql::Integer(0)});
}

Made Binder::Now(SqlType type) {
  if (!given_.now) return BadArgument("this cannot depend on the time now");
  return sql::Cast(Expr::Constant(kInstant, *given_.now), type);
}

Made Binder::BindCall(const Json& body) {
  const std::string_view name = NamesIn(body["funcname"]).back();
  if (!body["over"].is_null()) return tree_.Unsupported(body, "a window function");
  if (!body["agg_order"].is_null()) return tree_.Unsupported(body, "ORDER BY inside an aggregate");
  if (std::ranges::count(Split("count sum avg min max", ' '), name) > 0)
    return BindAggregate(name, body);
  if (name == "unnest")
    return BadArgument("unnest() goes after FROM, as in FROM orders, unnest(items)");
  if (!body["agg_filter"].is_null() || !body["agg_distinct"].is_null())
    return BadArgument("the aggregate {}() is not supported", Printable(name));
  ASSIGN_OR_RETURN(std::vector<Expr> args, BindAll(body["args"]));
  return name == "now" && args.empty() ? Now(kInstant) : sql::CallFunction(name, std::move(args));
}

Expr Binder::Measured(Measure::Kind kind, const Expr& value, SqlType type) {
  auto known = std::ranges::find(*measures_, Measure{kind, value});
  if (known == measures_->end()) known = measures_->insert(known, {kind, value});
  return Expr::Column(type, 2 * (known - measures_->begin()));
}

Made Binder::BindAggregate(std::string_view name, const Json& body) {
  using Kind = Measure::Kind;
  if (measures_ == nullptr) return BadArgument("{}() cannot stand here", name);
  const bool is_star = name == "count" && !body["agg_star"].is_null();
  const bool is_distinct = !body["agg_distinct"].is_null();
  if (!is_star && body["args"].size != 1) return BadArgument("{}() takes one argument", name);
  if (is_distinct && (name == "sum" || name == "avg"))
    return BadArgument("{}(DISTINCT) is not supported", name);
  std::vector<Measure>* const measures = std::exchange(measures_, nullptr);
  ASSIGN_OR_RETURN(Expr value, is_star ? Expr() : Bind(*body["args"].begin()));
  ASSIGN_OR_RETURN(Expr filter, BindCondition(body["agg_filter"]));
  measures_ = measures;
  RETURN_IF_ERROR(sql::Unify({&value, 1}));
  if (!filter.is_true()) {
    ASSIGN_OR_RETURN(value, sql::Case({std::move(filter), std::move(value), sql::Null()}));
  }
  if (name == "count")
    return Measured(is_distinct ? Kind::kDistinct : Kind::kCount, value, kBigint);
  if (name == "min" || name == "max")
    return Measured(name == "min" ? Kind::kMin : Kind::kMax, value, value.type);
  if (!IsNumber(value.type))
    return BadArgument("{}() does not take the type {}", name, NameOf(value.type));
  const Expr sum = Measured(Kind::kSum, value, std::max(value.type, kBigint));
  if (name == "sum" && value.type == kInteger)
    return sql::Make(Op::kAdd, kBigint, {sum, sql::Integer(0)});  // Which checks its range.
  ASSIGN_OR_RETURN(Expr total, sql::Cast(sum, std::max(value.type, kNumeric)));
  return name == "sum"
             ? total
             : sql::Operator("/", std::move(total), Measured(Kind::kCount, value, kBigint));
}

Made ParseExpression(std::string_view text, const NameScope& scope, std::optional<int64_t> now) {
  ASSIGN_OR_RETURN(const auto tree, ParseTree::OfExpression(text));
  return Binder(*tree, scope, {.now = now}).Bind(tree->root());
}

}  // namespace ordex
