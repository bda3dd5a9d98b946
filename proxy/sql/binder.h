#pragma once

#include "index/report/report.h"
#include "proxy/sql/name_scope.h"
#include "proxy/sql/parse_tree.h"
#include "proxy/sql/typing.h"

namespace ordex {

// Turns the expressions of a parse tree into typed ones. Errors have their position.
class Binder {
 public:
  struct Given {
    const Json* parameters = nullptr;
    std::optional<int64_t> now;  // Without it, now() is refused.
  };

  // All of these must outlive it.
  Binder(const ParseTree& tree, const NameScope& scope, Given given)
      : tree_(tree), scope_(scope), given_(given) {}

  [[nodiscard]] sql::Made Bind(const Json& node);
  [[nodiscard]] sql::Made BindCondition(const Json& node);
  // The same, where there may be aggregates. Those are added to `measures`, and stand in the result
  // as the columns of a table of groups that has no others.
  [[nodiscard]] sql::Made BindOverGroups(const Json& node, std::vector<Measure>& measures);

 private:
  sql::Made BindBody(const Json& body);
  absl::StatusOr<std::vector<Expr>> BindAll(const Json& nodes);
  sql::Made BindConstant(const Json& body);
  absl::StatusOr<const Json*> ParameterOf(const Json& body);
  sql::Made BindOperator(const Json& body);
  sql::Made BindList(const Json& body, Expr left);
  sql::Made BindTest(const Json& body);
  sql::Made BindCase(const Json& body);
  sql::Made BindCast(const Json& body);
  sql::Made BindCall(const Json& body);
  sql::Made BindAggregate(std::string_view name, const Json& body);
  sql::Made Now(SqlType type);
  Expr Measured(Measure::Kind kind, const Expr& value, SqlType type);

  const ParseTree& tree_;
  const NameScope& scope_;
  Given given_;
  size_t parameter_bytes_ = 0;
  std::vector<Measure>* measures_ = nullptr;
};

// An expression by itself on the scope's tables, as in the list's `where`.
[[nodiscard]] sql::Made ParseExpression(std::string_view text, const NameScope& scope,
                                        std::optional<int64_t> now);

}  // namespace ordex
