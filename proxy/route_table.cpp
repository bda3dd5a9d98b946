#include "proxy/route_table.h"

#include "base/text.h"
#include "proxy/admin/admin_routes.h"
#include "proxy/elastic/elastic_routes.h"
#include "proxy/elastic/reply_filter.h"
#include "proxy/rest/rest_routes.h"

namespace ordex {
namespace {

constexpr std::string_view kPlaceholder = "{}";

bool HasWord(std::string_view words, std::string_view word) {
  if (word.empty() || word.contains(' ')) return false;
  for (size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
      return true;
  }
  return false;
}

}  // namespace

std::vector<Route> AllRoutes() {
  std::vector<Route> routes;
  for (const std::span<const Route> api :
       {ListRoutes(),     OrderRoutes(),      ImportRoutes(),  EventRoutes(),     BatchRoutes(),
        FeedRoutes(),     ExportRoutes(),     HealthRoutes(),  KeyRoutes(),       ClusterRoutes(),
        MerchantRoutes(), StatusRoutes(),     MoveRoutes(),    MigrationRoutes(), BufferRoutes(),
        EraseRoutes(),    SqlRoutes(),        ViewRoutes(),    PatchRoutes(),     MonitorRoutes(),
        MetricsRoutes(),  BackupRoutes(),     RestoreRoutes(), ConsoleRoutes(),   SearchRoutes(),
        BulkRoutes(),     DocumentRoutes(),   GetRoutes(),     ScrollRoutes(),    DeletionRoutes(),
        IndexRoutes(),    DefinitionRoutes(), AliasRoutes(),   AnalyzeRoutes(),   OverviewRoutes(),
        CatRoutes()}) {
    routes.insert(routes.end(), api.begin(), api.end());
  }
  return routes;
}

RouteTable::RouteTable(std::span<const Route> routes) {
  for (const Route& route : routes) {
    entries_.push_back({route, route.pattern == "/" ? std::vector<std::string_view>()
                                                    : Split(route.pattern.substr(1), '/')});
  }
}

bool RouteTable::Entry::Fits(const Target& target) const {
  if (segments.size() != target.segments.size()) return false;
  for (size_t i = 0; i < segments.size(); ++i) {
    const std::string& given = target.segments[i];
    if (segments[i] != kPlaceholder) {
      if (segments[i] != given) return false;
    } else if (given.empty() ||
               (i == 0 && ((given[0] == '_' && given != "_all") || given == "v1"))) {
      return false;
    }
  }
  return true;
}

absl::StatusOr<RouteTable::Match> RouteTable::Find(std::string_view method,
                                                   const Target& target) const {
  for (const Entry& entry : entries_) {
    if (!entry.Fits(target) || !HasWord(entry.route.methods, method == "HEAD" ? "GET" : method))
      continue;
    Match match{&entry.route, static_cast<size_t>(&entry - entries_.data())};
    for (size_t i = 0; i < entry.segments.size(); ++i) {
      if (entry.segments[i] == kPlaceholder) match.path.emplace_back(target.segments[i]);
    }
    return match;
  }
  std::string path;
  for (const std::string& segment : target.segments) path.append("/").append(segment);
  const std::string allowed = AllowedMethods(target);
  if (allowed.empty())
    return Error(Fault::kNotFound, "{} is not a supported endpoint", Quoted(path));
  return Error(Fault::kBadMethod, "{} takes {}, not {}", Quoted(path), allowed, Quoted(method));
}

std::string RouteTable::AllowedMethods(const Target& target) const {
  std::string allowed;
  for (const Entry& entry : entries_) {
    if (!entry.Fits(target)) continue;
    for (const std::string_view method : Split(entry.route.methods, ' ')) {
      allowed.append(allowed.empty() ? "" : ", ").append(method);
    }
  }
  return allowed;
}

absl::Status RouteTable::CheckParameters(const Route& route, const Target& target) {
  if (route.parameters == "*") return absl::OkStatus();
  for (const auto& [name, value] : target.parameters) {
    if (name != "pretty" && !HasWord(route.parameters, name) &&
        (IsRest(route.pattern) || !HasWord(kElasticParameters, name))) {
      return AboutField(name, BadArgument("this parameter is not supported here"));
    }
    if (name == "filter_path") RETURN_IF_ERROR(AboutField(name, CheckReplyFilter(value)));
    if (target.Find(name) != &value)
      return AboutField(name, BadArgument("it is given more than once"));
  }
  return absl::OkStatus();
}

}  // namespace ordex
