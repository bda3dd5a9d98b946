#pragma once

#include <string_view>
#include <vector>

#include "base/url.h"
#include "proxy/index_view.h"

// Lists and patterns of indexes, such as orders-*,-orders-2024,refunds. _all stands for *.
namespace ordex {

// The parameters that NameRules reads. No index is closed or hidden, so the last changes nothing.
inline constexpr std::string_view kNameParameters =
    "ignore_unavailable allow_no_indices expand_wildcards";

struct NameRules {
  bool ignores_missing = false;  // A name that stands for nothing.
  bool allows_no_match = true;   // A pattern that does.
  bool takes_aliases = true;

  [[nodiscard]] static absl::StatusOr<NameRules> Read(const Target& target);
};

// In the order of their names. A pattern passes over the indexes that are not the caller's to see.
[[nodiscard]] absl::StatusOr<std::vector<IndexView>> OpenIndexes(const ClusterMap& map,
                                                                 std::string_view names,
                                                                 const Caller& caller,
                                                                 NameRules rules);

// Whether each name and pattern stands for something.
[[nodiscard]] bool KnowsAllNames(const ClusterMap& map, std::string_view names);

[[nodiscard]] inline std::string_view AsPattern(std::string_view name) {
  return name == "_all" || name.empty() ? "*" : name;
}
[[nodiscard]] inline bool IsPattern(std::string_view name) {
  return AsPattern(name).find('*') != std::string_view::npos;
}

}  // namespace ordex
