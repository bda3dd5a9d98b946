#include "proxy/sql/pushdown.h"

#include "base/timestamp.h"
#include "index/report/field_reader.h"
#include "proxy/sql/sql_plan.h"

namespace ordex {
namespace {

using Op = Expr::Op;

Query Among(const Field& field, std::span<const Expr> constants) {
  const auto collect = [constants](auto value_of) {
    std::vector<decltype(value_of(constants[0]))> values;
    for (const Expr& constant : constants) values.push_back(value_of(constant));
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
  };
  if (HasTerms(field.column.kind))
    return {TermsQuery{field.column, collect([](const Expr& one) { return one.text; })}};
  return {NumbersQuery{field.column,
                       collect([](const Expr& one) { return static_cast<int64_t>(one.number); })}};
}

// The values below `bound`, or else the others. With `is_inclusive` it counts as below itself.
Query Below(const Field& field, const Expr& bound, bool is_inclusive, bool wants_below) {
  if (HasTerms(field.column.kind)) {
    const std::string edge = is_inclusive ? bound.text + '\0' : bound.text;
    return {wants_below ? TermRangeQuery{field.column, "", edge}
                        : TermRangeQuery{field.column, edge, std::string(kAfterAllTerms)}};
  }
  const Datum edge = bound.number + (is_inclusive ? 1 : 0);
  if (wants_below ? edge <= kLowest : edge > kHighest) return MatchNone();
  return {wants_below ? NumberRangeQuery{field.column, kLowest, static_cast<int64_t>(edge - 1)}
                      : NumberRangeQuery{field.column, static_cast<int64_t>(edge)}};
}

std::optional<Query> LeafWhere(const Schema& schema, const Expr& test, bool wanted) {
  const bool is_mirrored = test.op == Op::kLess && test.args[0].is_constant();
  const Expr& input = test.args[is_mirrored ? 1 : 0];
  const std::span<const Expr> constants =
      is_mirrored ? std::span(test.args).first(1) : std::span(test.args).subspan(1);
  if (input.op != Op::kField || input.number != 0 ||
      !std::ranges::all_of(
          constants, [](const Expr& one) { return one.is_constant() && one.number != kNull; }))
    return std::nullopt;
  const Field* field = ColumnFieldOf(*schema.Find(input.text));
  const bool is_equality = test.op == Op::kEqual || test.op == Op::kIn;
  if (field == nullptr ||
      (field->ignore_above != 0 &&
       !(is_equality && wanted && std::ranges::none_of(constants, [field](const Expr& one) {
           return field->Ignores(one.text);
         }))))
    return std::nullopt;
  const Query exists{ExistsQuery{field->column}};
  if (test.op == Op::kIsNull) return wanted ? Not(exists) : exists;
  if (test.op == Op::kLess) return Below(*field, constants[0], is_mirrored, wanted != is_mirrored);
  Query matches =
      is_equality
          ? Among(*field, constants)
          : Query{PatternQuery{field->column,
                               *TermPattern::Compile(TermPattern::Kind::kWildcard, test.text)}};
  return wanted ? matches : AllOf({exists, Not(std::move(matches))});
}

// The orders for which the condition is `wanted`, and so not null.
std::optional<Query> QueryWhere(const Schema& schema, const Expr& condition, bool wanted) {
  switch (condition.op) {
    case Op::kConstant: return condition.number == (wanted ? 1 : 0) ? MatchAll() : MatchNone();
    case Op::kField:
      return LeafWhere(schema, {Op::kEqual, SqlType::kBoolean, {condition, Expr()}}, wanted);
    case Op::kNot: return QueryWhere(schema, condition.args[0], !wanted);
    case Op::kIsNull:
    case Op::kEqual:
    case Op::kIn:
    case Op::kLess:
    case Op::kLike: return LeafWhere(schema, condition, wanted);
    case Op::kAnd:
    case Op::kOr: break;
    default: return std::nullopt;
  }
  std::vector<Query> parts;
  for (const Expr& arg : condition.args) {
    std::optional<Query> part = QueryWhere(schema, arg, wanted);
    if (!part) return std::nullopt;
    parts.push_back(*std::move(part));
  }
  return (condition.op == Op::kAnd) == wanted ? AllOf(std::move(parts)) : AnyOf(std::move(parts));
}

Expr Test(Op op, std::vector<Expr> args) { return {op, SqlType::kBoolean, std::move(args), 0}; }
Expr Exists(const Expr& field) { return Test(Op::kNot, {Test(Op::kIsNull, {field})}); }

// A query is never null, so its negation takes in the orders without a value.
struct ConditionMaker {
  const Schema& schema;

  std::optional<Expr> operator()(const BoolQuery& query) const {
    if (query.min_should > 1) return std::nullopt;
    std::vector<Expr> all;
    std::vector<Expr> any;
    for (const std::vector<Query>* clauses : {&query.must, &query.must_not, &query.should}) {
      for (const Query& clause : *clauses) {
        std::optional<Expr> condition = std::visit(*this, clause.node);
        if (!condition) return std::nullopt;
        (clauses == &query.should ? any : all)
            .push_back(clauses == &query.must_not ? Test(Op::kNot, {*condition}) : *condition);
      }
    }
    if (query.min_should == 1) all.push_back(Test(Op::kOr, std::move(any)));
    return JoinConjuncts(std::move(all));
  }

  template <typename Leaf>
  std::optional<Expr> operator()(const Leaf& leaf) const {
    const std::optional<Expr> field = FieldOfColumn(schema, leaf.column);
    if (!field) return std::nullopt;
    std::vector<Expr> all = {Exists(*field)};
    std::vector<Expr> list = {*field};
    if constexpr (std::is_same_v<Leaf, NumberRangeQuery>) {
      if (leaf.low != kLowest)
        all.push_back(
            Test(Op::kNot, {Test(Op::kLess, {*field, Expr::Constant(field->type, leaf.low)})}));
      if (leaf.high != kHighest)
        all.push_back(Test(Op::kLess, {*field, Expr::Constant(field->type, leaf.high + 1)}));
    } else if constexpr (std::is_same_v<Leaf, NumbersQuery>) {
      for (const int64_t number : leaf.numbers) list.push_back(Expr::Constant(field->type, number));
      all.push_back(Test(Op::kIn, std::move(list)));
    } else if constexpr (std::is_same_v<Leaf, TermsQuery>) {
      for (const std::string& term : leaf.terms)
        list.push_back(Expr::Constant(field->type, TextDatum(term)));
      all.push_back(Test(Op::kIn, std::move(list)));
    } else if constexpr (!std::is_same_v<Leaf, ExistsQuery>) {
      return std::nullopt;
    }
    return JoinConjuncts(std::move(all));
  }
};

}  // namespace

Query PushDown(const Schema& schema, Expr& condition) {
  std::vector<Expr> conditions;
  SplitConjuncts(std::move(condition), conditions);
  std::vector<Query> pushed;
  std::erase_if(conditions, [&](const Expr& part) {
    std::optional<Query> query = QueryWhere(schema, part, true);
    if (!query) return false;
    pushed.push_back(*std::move(query));
    return true;
  });
  condition = JoinConjuncts(std::move(conditions));
  return AllOf(std::move(pushed));
}

std::optional<Expr> FieldOfColumn(const Schema& schema, ColumnRef column) {
  for (const FieldSpec& spec : schema.mapping().fields) {
    const Field& field = *schema.Find(spec.path);
    if (field.column != column || spec.type == FieldType::kObject) continue;
    if (spec.is_multi_field || ColumnFieldOf(field) != &field || field.ignore_above != 0 ||
        field.nested_in != nullptr)
      break;
    return Expr{Op::kField, SqlTypeOf(field), {}, 0, field.path};
  }
  return std::nullopt;
}

std::optional<Expr> ConditionOf(const Schema& schema, const Query& query) {
  return std::visit(ConditionMaker{schema}, query.node);
}

absl::Status AddSqlCondition(const IndexView& index, std::string_view text,
                             SearchRequest& request) {
  ASSIGN_OR_RETURN(Expr condition,
                   ParseExpression(text, {{{index, std::string(index.name())}}}, NowMillis()));
  ASSIGN_OR_RETURN(condition, sql::Coerce(std::move(condition), SqlType::kBoolean));
  request.query = AllOf({std::move(request.query), PushDown(index.schema(), condition)});
  if (!condition.is_true())
    request.report =
        std::make_shared<ReportRequest>(ReportRequest{Report{.filter = std::move(condition)}});
  return absl::OkStatus();
}

}  // namespace ordex
