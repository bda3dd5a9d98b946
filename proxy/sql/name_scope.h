#pragma once

#include <span>

#include "index/report/expr.h"
#include "proxy/index_view.h"

namespace ordex {

// The tables of a query, and what its names mean in them.
struct NameScope {
  struct Table {
    IndexView index;
    std::string alias;
  };

  std::vector<Table> tables;
  std::string unnest;  // The path of an array of the first.
  std::vector<std::string> element_names;
  std::vector<std::string> shared_names;  // Of USING, which mean the first table that has them.

  // `names` are the parts between the dots. Fails for a field that is not the caller's to see.
  [[nodiscard]] absl::StatusOr<Expr> Find(std::span<const std::string_view> names) const;
  [[nodiscard]] absl::StatusOr<Expr> FindIn(size_t table, const std::string& path) const;
  // What * stands for, or with an alias what ALIAS.* does.
  [[nodiscard]] absl::StatusOr<std::vector<Expr>> Expand(std::string_view alias) const;
  [[nodiscard]] absl::Status SetUnnest(std::span<const std::string_view> names);

  // Whether it is a field that is meant to have several values.
  [[nodiscard]] bool IsList(const Expr& input) const;
};

}  // namespace ordex
