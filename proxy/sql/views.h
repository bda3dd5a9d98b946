#pragma once

#include "index/report/report.h"
#include "proxy/index_view.h"

namespace ordex {

// The report whose groups a view keeps. Fails if it is not one that a view can keep exact.
[[nodiscard]] absl::StatusOr<Report> CompileView(const ClusterMap& map, const ViewEntry& view);
// Completes a view's columns and measures, given as its entry lists them, with `time` last.
[[nodiscard]] Report DefineView(const Schema& schema, Report given, std::optional<Expr> time);

// A report over the groups of `definition` that gives what `wanted` gives over the orders, if there
// is one. `is_confined` says that it is for some merchants only.
[[nodiscard]] std::optional<Report> RewriteOverView(const Schema& schema, const Report& definition,
                                                    const Report& wanted, bool is_confined);

struct ChosenView {
  std::string name;
  ReportRequest::ViewUse use;
};
// Of the index's views that can answer, that with the fewest columns.
[[nodiscard]] std::optional<ChosenView> ChooseView(const IndexView& index, const Report& wanted,
                                                   bool is_confined);

}  // namespace ordex
