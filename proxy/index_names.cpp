#include "proxy/index_names.h"

#include <set>

#include "base/json_read.h"
#include "cluster/map_edits.h"

namespace ordex {
namespace {

constexpr size_t kMaxPatterns = 100;  // Each is tried on every name.

std::vector<std::string_view> IndexesNamed(const ClusterMap& map, std::string_view name,
                                           bool takes_aliases) {
  std::vector<std::string_view> found;
  const auto visit = [name](const auto& named, auto take) {
    if (!IsPattern(name)) {
      if (const auto entry = named.find(name); entry != named.end()) take(*entry);
      return;
    }
    for (const auto& entry : named) {
      if (MatchesStars(AsPattern(name), entry.first)) take(entry);
    }
  };
  visit(map.indexes, [&found](const auto& index) { found.push_back(index.first); });
  if (!takes_aliases) return found;
  visit(map.aliases, [&found](const auto& alias) {
    for (const auto& [index, is_write_index] : alias.second) found.push_back(index);
  });
  return found;
}

}  // namespace

absl::StatusOr<NameRules> NameRules::Read(const Target& target) {
  NameRules rules;
  for (const auto& [name, value] : target.parameters) {
    if (name != "ignore_unavailable" && name != "allow_no_indices") continue;
    ASSIGN_OR_RETURN((name == "allow_no_indices" ? rules.allows_no_match : rules.ignores_missing),
                     ParseBoolean(name, value.empty() ? "true" : value));
  }
  return rules;
}

absl::StatusOr<std::vector<IndexView>> OpenIndexes(const ClusterMap& map, std::string_view names,
                                                   const Caller& caller, NameRules rules) {
  std::set<std::string_view> chosen;
  size_t pattern_count = 0;
  for (std::string_view name : Split(names, ',')) {
    // Otherwise a stray comma would stand for everything.
    if (name.empty() && !names.empty()) return BadArgument("{} has an empty name", Quoted(names));
    if (IsPattern(name) && ++pattern_count > kMaxPatterns)
      return BadArgument("there are more than {} patterns of indexes", kMaxPatterns);
    if (name.starts_with('-') && name.size() > 1 && pattern_count > 0) {
      for (const std::string_view index : IndexesNamed(map, name.substr(1), rules.takes_aliases))
        chosen.erase(index);
      continue;
    }
    std::vector<std::string_view> found = IndexesNamed(map, name, rules.takes_aliases);
    if (IsPattern(name))
      std::erase_if(found, [&](std::string_view index) {
        return !caller.CheckIndex(*map.FindIndex(index)->schema).ok();
      });
    chosen.insert(found.begin(), found.end());
    if (!found.empty() || (IsPattern(name) ? rules.allows_no_match : rules.ignores_missing))
      continue;
    return map.aliases.contains(name)
               ? BadArgument("{} is an alias; name its indexes instead", Quoted(name))
               : NoSuchIndex(name);
  }
  if (chosen.empty() && !rules.allows_no_match) return NoSuchIndex(names);
  std::vector<IndexView> indexes;
  for (const std::string_view name : chosen) {
    ASSIGN_OR_RETURN(const IndexView index, IndexView::Open(map, name, caller));
    indexes.push_back(index);
  }
  return indexes;
}

bool KnowsAllNames(const ClusterMap& map, std::string_view names) {
  if (map.FindIndex(names) != nullptr) return true;
  const std::vector<std::string_view> list = Split(names, ',');
  return std::cmp_less_equal(std::ranges::count_if(list, IsPattern), kMaxPatterns) &&
         std::ranges::all_of(list, [&map](std::string_view name) {
           return name.starts_with('-') || !IndexesNamed(map, name, true).empty();
         });
}

}  // namespace ordex
