#pragma once

#include "proxy/sql/binder.h"

namespace ordex {

inline constexpr size_t kMaxJoins = 4;

// What a SELECT asks for, before it is settled where each part runs.
struct SqlPlan {
  enum class Way : uint8_t { kAny, kLocal, kBroadcast };
  struct Side {
    Report report;  // On that table alone, as Report::Join wants its rows.
    Way hint = Way::kAny;
  };

  bool is_explain = false;
  NameScope scope;
  std::vector<std::string> names;
  Report report;                 // On the first table.
  std::vector<Side> sides;       // For each of its joins.
  std::optional<Report> finish;  // On its groups, if it has those.
  uint64_t offset = 0;

  [[nodiscard]] const Report& last_report() const { return finish ? *finish : report; }
};

// `map` and `caller` must outlive the result.
[[nodiscard]] absl::StatusOr<SqlPlan> PlanSql(const ParseTree& tree, const ClusterMap& map,
                                              const Caller& caller, Binder::Given given);

// The parts of PlanSql() for FROM and WHERE. The second comes last, once the columns are known.
[[nodiscard]] absl::Status PlanTables(const ParseTree& tree, const Json& from,
                                      const ClusterMap& map, const Caller& caller, Binder& binder,
                                      SqlPlan& plan);
void PlanSides(SqlPlan& plan);

// The conditions that all have to hold for it to.
void SplitConjuncts(Expr condition, std::vector<Expr>& into);
[[nodiscard]] Expr JoinConjuncts(std::vector<Expr> conditions);

}  // namespace ordex
