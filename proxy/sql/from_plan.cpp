#include <re2/re2.h>

#include "index/schema/definition.h"
#include "proxy/sql/sql_plan.h"

namespace ordex {
namespace {

using Op = Expr::Op;

bool IsOf(const Expr& input, size_t table) {
  return input.op == Op::kField && input.number == table;
}

bool ReadsOnly(const Expr& expr, size_t table) {
  return !expr.is_constant() &&
         !expr.Has([table](const Expr& part) { return part.is_input() && !IsOf(part, table); });
}

// As that table reads it, when it is scanned itself.
Expr Rebased(Expr expr) {
  if (expr.op == Op::kField) expr.number = 0;
  for (Expr& arg : expr.args) arg = Rebased(std::move(arg));
  return expr;
}

class FromPlanner {
 public:
  FromPlanner(const ParseTree& tree, const ClusterMap& map, const Caller& caller, Binder& binder,
              SqlPlan& plan)
      : tree_(tree), map_(map), caller_(caller), binder_(binder), plan_(plan) {}

  // `join` is the JoinExpr whose right side this is, or null.
  absl::Status Add(const Json& item, const Json& join) {
    const Json& body = BodyOf(item);
    if (body.key == "JoinExpr" && join.is_null()) {
      const std::string_view type = body["jointype"].text;
      if ((type != "JOIN_INNER" && type != "JOIN_LEFT") || !body["isNatural"].is_null() ||
          !body["alias"].is_null())
        return tree_.Unsupported(body["rarg"], "a RIGHT, FULL, NATURAL or named join");
      RETURN_IF_ERROR(Add(body["larg"], join));
      return Add(body["rarg"], body);
    }
    if (body.key == "RangeFunction") return tree_.At(body, AddUnnest(body, join));
    if (body.key == "RangeVar") return tree_.At(body, AddTable(body, join));
    return tree_.Unsupported(
        body, body.key == "JoinExpr" ? "a join in brackets" : "a subquery or a sample in FROM");
  }

  absl::Status ReadHints() {
    static const RE2 kComment(R"((?s)/\*\+(.*?)\*/)");
    static const RE2 kHint(R"(\s*(?i:(local|broadcast))\s*\(\s*([^\s()]+)\s*\)\s*)");
    std::string hints;
    if (!RE2::PartialMatch(tree_.text(), kComment, &hints)) return absl::OkStatus();
    re2::StringPiece left(hints);
    for (std::string way, alias; RE2::Consume(&left, kHint, &way, &alias);) {
      const auto table = std::ranges::find(plan_.scope.tables, alias, &NameScope::Table::alias);
      if (table == plan_.scope.tables.end() || table == plan_.scope.tables.begin())
        return BadArgument("the hint names {}, which is not a joined table", Quoted(alias));
      plan_.sides[table - plan_.scope.tables.begin() - 1].hint =
          EqualsIgnoringCase(way, "local") ? SqlPlan::Way::kLocal : SqlPlan::Way::kBroadcast;
    }
    return left.empty() ? absl::OkStatus()
                        : BadArgument("a hint is local(TABLE) or broadcast(TABLE)");
  }

 private:
  absl::Status AddUnnest(const Json& body, const Json& join) {
    const Json& call = BodyOf(*BodyOf(*body["functions"].begin())["items"].begin());
    if (call.key != "FuncCall" || NamesIn(call["funcname"]).back() != "unnest" ||
        call["args"].size != 1 || body["functions"].size != 1 ||
        BodyOf(*call["args"].begin()).key != "ColumnRef" || !body["ordinality"].is_null())
      return BadArgument("the only function that FROM supports is unnest() of one field");
    const std::vector<std::string_view> names = NamesIn(BodyOf(*call["args"].begin())["fields"]);
    RETURN_IF_ERROR(plan_.scope.SetUnnest(names));
    plan_.scope.element_names.emplace_back(
        body["alias"].is_null() ? names.back() : body["alias"]["aliasname"].text);
    for (const std::string_view name : NamesIn(body["alias"]["colnames"]))
      plan_.scope.element_names.emplace_back(name);
    plan_.report.unnest = plan_.scope.unnest;
    plan_.report.keeps_empty = join["jointype"].text == "JOIN_LEFT";
    ASSIGN_OR_RETURN(Expr condition, binder_.BindCondition(join["quals"]));
    if ((plan_.report.keeps_empty && !condition.is_true()) || !join["usingClause"].is_null())
      return BadArgument("this join of unnest() takes only ON true");
    plan_.report.filter = Expr::Both(std::move(plan_.report.filter), std::move(condition));
    return absl::OkStatus();
  }

  absl::Status AddTable(const Json& body, const Json& join) {
    const std::string_view name = body["relname"].text;
    if (!body["schemaname"].is_null() || !body["alias"]["colnames"].is_null())
      return BadArgument(
          "a table is an index, with no schema before it and no names of columns after it");
    ASSIGN_OR_RETURN(const IndexView index, name == kOrdersIndex && map_.Resolve(name) == nullptr
                                                ? IndexView::OpenOrders(map_, caller_)
                                                : IndexView::Open(map_, name, caller_));
    const std::string alias(body["alias"].is_null() ? name : body["alias"]["aliasname"].text);
    std::vector<NameScope::Table>& tables = plan_.scope.tables;
    if (std::ranges::contains(tables, alias, &NameScope::Table::alias))
      return BadArgument("two tables are called {}", Quoted(alias));
    if (tables.size() > kMaxJoins) return BadArgument("a query may have {} joins", kMaxJoins);
    std::vector<Expr> shared;
    for (const std::string_view column : NamesIn(join["usingClause"])) {
      ASSIGN_OR_RETURN(shared.emplace_back(), plan_.scope.Find({&column, 1}));
      plan_.scope.shared_names.emplace_back(column);
    }
    tables.push_back({index, alias});
    if (tables.size() == 1) return absl::OkStatus();
    std::vector<Expr> conditions;
    for (const Expr& left : shared) {
      ASSIGN_OR_RETURN(Expr right, plan_.scope.FindIn(tables.size() - 1, left.text));
      ASSIGN_OR_RETURN(conditions.emplace_back(), sql::Operator("=", left, std::move(right)));
    }
    ASSIGN_OR_RETURN(Expr on, binder_.BindCondition(join["quals"]));
    SplitConjuncts(std::move(on), conditions);
    return AddJoin(conditions, join["jointype"].text == "JOIN_LEFT");
  }

  absl::Status AddJoin(std::vector<Expr>& conditions, bool is_left) {
    const size_t table = plan_.scope.tables.size() - 1;
    Report::Join& join = plan_.report.joins.emplace_back(Report::Join{is_left});
    Report& side = plan_.sides.emplace_back(SqlPlan::Side{{.shape = Report::Shape::kRows}}).report;
    for (Expr& condition : conditions) {
      if (condition.op == Op::kEqual && ReadsOnly(condition.args[0], table))
        std::swap(condition.args[0], condition.args[1]);
      if (condition.op == Op::kEqual && ReadsOnly(condition.args[1], table) &&
          !condition.args[0].is_constant() &&
          !condition.args[0].Has([table](const Expr& part) { return IsOf(part, table); })) {
        join.keys.push_back(std::move(condition.args[0]));
        side.columns.push_back(Rebased(std::move(condition.args[1])));
        continue;
      }
      if (condition.op == Op::kEqual && condition.args[0].is_constant())
        std::swap(condition.args[0], condition.args[1]);
      if (ReadsOnly(condition, table)) {
        side.filter = Expr::Both(std::move(side.filter), Rebased(std::move(condition)));
      } else if (is_left) {
        return BadArgument(
            "the ON of a LEFT JOIN takes equalities, and conditions on the joined table alone");
      } else {
        plan_.report.filter = Expr::Both(std::move(plan_.report.filter), std::move(condition));
      }
    }
    return join.keys.empty()
               ? BadArgument(
                     "a table is joined with JOIN and an ON that has an equality between the two")
               : absl::OkStatus();
  }

  const ParseTree& tree_;
  const ClusterMap& map_;
  const Caller& caller_;
  Binder& binder_;
  SqlPlan& plan_;
};

}  // namespace

void SplitConjuncts(Expr condition, std::vector<Expr>& into) {
  if (condition.op == Op::kAnd) {
    for (Expr& part : condition.args) SplitConjuncts(std::move(part), into);
  } else if (!condition.is_true()) {
    into.push_back(std::move(condition));
  }
}

Expr JoinConjuncts(std::vector<Expr> conditions) {
  if (conditions.size() > 1) return {Op::kAnd, SqlType::kBoolean, std::move(conditions), 0};
  return conditions.empty() ? Expr() : std::move(conditions[0]);
}

absl::Status PlanTables(const ParseTree& tree, const Json& from, const ClusterMap& map,
                        const Caller& caller, Binder& binder, SqlPlan& plan) {
  FromPlanner planner(tree, map, caller, binder, plan);
  for (const Json& item : from) RETURN_IF_ERROR(planner.Add(item, item["none"]));
  return plan.sides.empty() ? absl::OkStatus() : planner.ReadHints();
}

void PlanSides(SqlPlan& plan) {
  Report& report = plan.report;
  std::vector<Expr> conditions;
  SplitConjuncts(std::move(report.filter), conditions);
  for (size_t i = 0; i < plan.sides.size(); ++i) {
    std::erase_if(conditions, [&](const Expr& condition) {
      if (report.joins[i].keeps_unmatched || !ReadsOnly(condition, i + 1)) return false;
      plan.sides[i].report.filter =
          Expr::Both(std::move(plan.sides[i].report.filter), Rebased(condition));
      return true;
    });
  }
  report.filter = JoinConjuncts(std::move(conditions));
  report.ForEachPart([&](const Expr& part) {
    if (part.op != Op::kField || part.number == 0) return;
    const auto side = static_cast<size_t>(part.number) - 1;
    if (std::ranges::count(report.joins[side].paths, part.text) > 0) return;
    report.joins[side].paths.push_back(part.text);
    plan.sides[side].report.columns.push_back(Rebased(part));
  });
}

}  // namespace ordex
