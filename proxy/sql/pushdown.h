#pragma once

#include "index/report/report.h"
#include "proxy/index_view.h"

// Between SQL's conditions and the query tree.
namespace ordex {

// Moves into a query those parts of `condition` that the index can test. On a field with several
// values, such a part holds if any one of them passes.
[[nodiscard]] Query PushDown(const Schema& schema, Expr& condition);

// The other way, for fields with one value. Nothing if it cannot be said so.
[[nodiscard]] std::optional<Expr> ConditionOf(const Schema& schema, const Query& query);
[[nodiscard]] std::optional<Expr> FieldOfColumn(const Schema& schema, ColumnRef column);

// Narrows the request by an SQL condition.
[[nodiscard]] absl::Status AddSqlCondition(const IndexView& index, std::string_view text,
                                           SearchRequest& request);

}  // namespace ordex
