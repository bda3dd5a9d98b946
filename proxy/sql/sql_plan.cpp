#include "proxy/sql/sql_plan.h"

#include <absl/strings/ascii.h>

#include <map>

#include "base/text.h"

namespace ordex {
namespace {

using Op = Expr::Op;
using sql::Made;

constexpr size_t kMaxColumns = 1000;

// As PostgreSQL names a column.
std::string_view NameOfColumn(const Json& node) {
  const Json& body = BodyOf(node);
  if (body.key == "ColumnRef" || body.key == "FuncCall" || body.key == "A_Indirection")
    return NamesIn(body[body.key == "ColumnRef"
                            ? "fields"
                            : (body.key == "FuncCall" ? "funcname" : "indirection")])
        .back();
  if (body.key == "TypeCast") return NameOfColumn(body["arg"]);
  if (body.key == "CoalesceExpr") return "coalesce";
  return body.key == "CaseExpr" ? "case" : "?column?";
}

class SelectPlanner {
 public:
  SelectPlanner(const ParseTree& tree, const Json& select, Binder& binder, SqlPlan& plan)
      : tree_(tree), select_(select), binder_(binder), plan_(plan) {}

  absl::Status Plan() {
    Report& report = plan_.report;
    ASSIGN_OR_RETURN(Expr where, binder_.BindCondition(select_["whereClause"]));
    report.filter = Expr::Both(std::move(report.filter), std::move(where));
    for (const Json& target : select_["targetList"])
      RETURN_IF_ERROR(tree_.At(target, AddTarget(BodyOf(target))));
    if (output_.columns.empty()) return BadArgument("SELECT needs a column");
    for (const Json& key : select_["groupClause"]) RETURN_IF_ERROR(tree_.At(key, AddGroupKey(key)));
    const Json& having = select_["havingClause"];
    if (!having.is_null()) {
      ASSIGN_OR_RETURN(Expr condition, binder_.BindOverGroups(having, report.measures));
      ASSIGN_OR_RETURN(output_.filter, sql::Coerce(std::move(condition), SqlType::kBoolean));
    }
    for (const Json& key : select_["sortClause"])
      RETURN_IF_ERROR(tree_.At(key, AddSortKey(BodyOf(key))));
    RETURN_IF_ERROR(ReadLimits());
    const bool is_grouped =
        !report.measures.empty() || select_["groupClause"].size > 0 || !having.is_null();
    if (const Json& distinct = select_["distinctClause"]; !distinct.is_null()) {
      if (is_grouped || (*distinct.begin()).size > 0)
        return tree_.Unsupported(select_["targetList"],
                                 "DISTINCT ON, or DISTINCT beside GROUP BY or an aggregate,");
      report.columns = output_.columns;
    } else if (!is_grouped && !plan_.scope.tables.empty()) {
      return PlanRows();
    }
    return PlanGroups();
  }

 private:
  Made BindValue(const Json& node) {
    ASSIGN_OR_RETURN(Expr value, binder_.BindOverGroups(node, plan_.report.measures));
    RETURN_IF_ERROR(sql::Unify({&value, 1}));
    if (value.Has([this](const Expr&) { return ++part_count_ > 200'000; }))
      return Error(Fault::kTooLarge, "the query has too many parts");
    return value;
  }

  absl::Status AddTarget(const Json& target) {
    const std::vector<std::string_view> names = NamesIn(target["val"]["ColumnRef"]["fields"]);
    if (!names.empty() && names.back() == "*") {
      ASSIGN_OR_RETURN(const std::vector<Expr> all,
                       plan_.scope.Expand(names.size() > 1 ? names[0] : ""));
      for (const Expr& column : all) {
        output_.columns.push_back(column);
        plan_.names.push_back(column.text);
      }
    } else {
      ASSIGN_OR_RETURN(output_.columns.emplace_back(), BindValue(target["val"]));
      plan_.names.emplace_back(target["name"].is_null() ? NameOfColumn(target["val"])
                                                        : target["name"].text);
    }
    return output_.columns.size() <= kMaxColumns
               ? absl::OkStatus()
               : BadArgument("a query may have {} columns", kMaxColumns);
  }

  // A number is the place of an output column, and a bare name may be that of one.
  Made BindKey(const Json& node, bool prefers_output) {
    const Json& body = BodyOf(node);
    if (body.key == "A_Const") {
      const size_t place = ParseNumber<size_t>(body["ival"]["ival"].text).value_or(0);
      if (place == 0 || place > output_.columns.size())
        return BadArgument("a constant here is the place of a column, from 1 to {}",
                           output_.columns.size());
      return output_.columns[place - 1];
    }
    const std::vector<std::string_view> names = NamesIn(body["fields"]);
    if (names.size() != 1 || (!prefers_output && plan_.scope.Find(names).ok()))
      return BindValue(node);
    std::optional<Expr> named;
    for (size_t i = 0; i < plan_.names.size(); ++i) {
      if (plan_.names[i] != names[0]) continue;
      if (named && *named != output_.columns[i])
        return BadArgument("several columns are called {}", Quoted(names[0]));
      named = output_.columns[i];
    }
    return named ? *named : BindValue(node);
  }

  absl::Status AddGroupKey(const Json& node) {
    ASSIGN_OR_RETURN(Expr key, BindKey(node, false));
    if (key.Has([](const Expr& part) { return part.op == Op::kColumn; }))
      return BadArgument("GROUP BY cannot have an aggregate");
    // Each local day starts at another instant, which is then worked out once for each group.
    if (key.op == Op::kFromLocal && key.args[0].op == Op::kTruncate &&
        key.args[0].number >= static_cast<Datum>(TimePart::kDay) &&
        key.args[0].args[0].op == Op::kToLocal && key.args[0].args[0].text == key.text)
      key = Expr(key.args[0]);
    if (std::ranges::count(plan_.report.columns, key) == 0)
      plan_.report.columns.push_back(std::move(key));
    return absl::OkStatus();
  }

  absl::Status AddSortKey(const Json& key) {
    if (key["sortby_dir"].text == "SORTBY_USING")
      return BadArgument("ORDER BY with USING is not supported");
    ASSIGN_OR_RETURN(Expr value, BindKey(key["node"], true));
    const bool descending = key["sortby_dir"].text == "SORTBY_DESC";
    const std::string_view nulls = key["sortby_nulls"].text;
    if (std::ranges::count(output_.order, value, &Report::Order::value) == 0)
      output_.order.push_back(
          {std::move(value), descending,
           nulls == "SORTBY_NULLS_DEFAULT" ? descending : nulls == "SORTBY_NULLS_FIRST"});
    return absl::OkStatus();
  }

  absl::StatusOr<uint64_t> ReadCount(const Json& node, uint64_t fallback) {
    if (node.is_null()) return fallback;
    ASSIGN_OR_RETURN(Expr value, binder_.Bind(node));
    const Made count = sql::Coerce(std::move(value), SqlType::kBigint);
    if (count.ok() && count->is_constant() && count->number == kNull) return fallback;
    if (count.ok() && count->is_constant() && count->number >= 0)
      return static_cast<uint64_t>(count->number);
    return tree_.At(node, BadArgument("LIMIT and OFFSET take a whole number from 0"));
  }

  absl::Status ReadLimits() {
    if (select_["limitOption"].text == "LIMIT_OPTION_WITH_TIES")
      return tree_.Unsupported(select_["limitCount"], "WITH TIES");
    ASSIGN_OR_RETURN(const uint64_t limit, ReadCount(select_["limitCount"], INT64_MAX));
    ASSIGN_OR_RETURN(plan_.offset, ReadCount(select_["limitOffset"], 0));
    // One more shows that there are too many.
    output_.limit = std::min<uint64_t>(plan_.offset + limit, kMaxReportRows + 1);
    return absl::OkStatus();
  }

  absl::Status PlanRows() {
    Report& report = plan_.report;
    for (Expr& column : output_.columns) {
      if (column.number == 0 && plan_.scope.IsList(column)) column.type = SqlType::kJson;
    }
    report.shape = Report::Shape::kRows;
    report.columns = std::move(output_.columns);
    report.order = std::move(output_.order);
    report.limit = output_.limit;
    return absl::OkStatus();
  }

  // Makes it read the table of groups.
  absl::Status Regroup(Expr& expr) const {
    const std::vector<Expr>& keys = plan_.report.columns;
    if (const auto key = std::ranges::find(keys, expr); key != keys.end() && !expr.is_constant()) {
      expr = Expr::Column(expr.type, key - keys.begin());
    } else if (expr.op == Op::kColumn) {
      expr.number += keys.size();
    } else if (expr.is_input()) {
      return BadArgument("the column {} has to be in GROUP BY or DISTINCT, or inside an aggregate",
                         Quoted(expr.text));
    }
    for (Expr& arg : expr.args) RETURN_IF_ERROR(Regroup(arg));
    return absl::OkStatus();
  }

  absl::Status PlanGroups() {
    if (plan_.scope.tables.empty() &&
        (select_["groupClause"].size > 0 || !plan_.report.measures.empty() ||
         !plan_.report.filter.is_true()))
      return BadArgument("WHERE, GROUP BY and aggregates need a FROM");
    plan_.report.shape = Report::Shape::kGroups;
    // Without an order the rows would differ from one run to the next, and between view and scan.
    for (const Expr& key : plan_.report.columns) output_.order.push_back({key});
    RETURN_IF_ERROR(tree_.At(select_["havingClause"], Regroup(output_.filter)));
    for (Expr& column : output_.columns)
      RETURN_IF_ERROR(tree_.At(select_["targetList"], Regroup(column)));
    for (Report::Order& order : output_.order)
      RETURN_IF_ERROR(tree_.At(select_["sortClause"], Regroup(order.value)));
    plan_.finish = std::move(output_);
    return absl::OkStatus();
  }

  const ParseTree& tree_;
  const Json& select_;
  Binder& binder_;
  SqlPlan& plan_;
  Report output_{.shape = Report::Shape::kRows};
  size_t part_count_ = 0;
};

absl::Status CheckClauses(const ParseTree& tree, const Json& select) {
  static const std::map<std::string_view, std::string_view> kRefused = {
      {"withClause", "WITH"},
      {"intoClause", "INTO"},
      {"windowClause", "WINDOW"},
      {"valuesLists", "VALUES"},
      {"lockingClause", "FOR UPDATE or FOR SHARE"},
      {"rarg", "UNION, INTERSECT or EXCEPT"}};
  if (select.key != "SelectStmt") {
    const std::string_view kind = select.key.substr(0, select.key.rfind("Stmt"));
    return BadArgument("at position 1: {} is not supported; only SELECT is",
                       absl::AsciiStrToUpper(ToAbsl(kind)));
  }
  for (const Json& clause : select) {
    if (const auto refused = kRefused.find(clause.key); refused != kRefused.end())
      return tree.Unsupported(clause, refused->second);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<SqlPlan> PlanSql(const ParseTree& tree, const ClusterMap& map, const Caller& caller,
                                Binder::Given given) {
  const Json& statement = BodyOf(tree.root());
  SqlPlan plan{.is_explain = statement.key == "ExplainStmt"};
  if (plan.is_explain && !statement["options"].is_null())
    return tree.Unsupported(statement["options"], "EXPLAIN with an option");
  const Json& select = plan.is_explain ? BodyOf(statement["query"]) : statement;
  RETURN_IF_ERROR(CheckClauses(tree, select));
  Binder binder(tree, plan.scope, given);
  RETURN_IF_ERROR(PlanTables(tree, select["fromClause"], map, caller, binder, plan));
  RETURN_IF_ERROR(SelectPlanner(tree, select, binder, plan).Plan());
  PlanSides(plan);
  return plan;
}

}  // namespace ordex
