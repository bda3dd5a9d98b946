#include <array>

#include "base/json_read.h"
#include "base/timestamp.h"
#include "proxy/rest/rest_routes.h"
#include "proxy/sql/sql_run.h"

namespace ordex {
namespace {

// Another proxy may have just made one of them.
Future<absl::Status> LookForTables(const Call& call, const Json& node) {
  std::vector<const Json*> left = {&node};
  while (!left.empty()) {
    const Json& json = *left.back();
    left.pop_back();
    for (const Json& inner : json) left.push_back(&inner);
    if (json.key != "relname" || call.map.Resolve(json.text) != nullptr) continue;
    CO_RETURN_IF_ERROR(co_await LookForIndex(call.services, json.text));
    if (call.services.maps.Current()->Resolve(json.text) != nullptr) co_return StalePlan();
  }
  co_return absl::OkStatus();
}

Reply RunSql(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  CO_RETURN_IF_ERROR(ExpectMembers(*body, "sql", {"query", "params", "cache", "views"}));
  CO_ASSIGN_OR_RETURN(const std::string_view text, ReadText((*body)["query"]));
  const Json& parameters = (*body)["params"];
  if (!parameters.is_null() && !parameters.is_array())
    co_return AboutField("params", BadArgument("it has to be an array"));
  SqlRun::Options options;
  CO_ASSIGN_OR_RETURN(options.uses_cache, ReadBoolean((*body)["cache"], true));
  CO_ASSIGN_OR_RETURN(options.uses_views, ReadBoolean((*body)["views"], true));
  if (constexpr size_t kShortBytes = 2000; call.request.body.size() > kShortBytes)
    co_await ResumeOn(call.services.workers);

  const absl::StatusOr<std::unique_ptr<ParseTree>> tree = ParseTree::OfStatement(text);
  CO_RETURN_IF_ERROR(AboutField("query", tree.status()));
  const absl::StatusOr<SqlPlan> plan =
      PlanSql(**tree, call.map, call.caller, {&parameters, NowMillis()});
  if (!plan.ok() && FaultOf(plan.status()) == Fault::kNoIndex)
    CO_RETURN_IF_ERROR(co_await LookForTables(call, (*tree)->root()));
  CO_RETURN_IF_ERROR(AboutField("query", plan.status()));
  SqlRun run(call.services, *plan, options);
  CO_ASSIGN_OR_RETURN(std::string reply, co_await run.Answer());
  co_return JsonResponse(std::move(reply));
}

constexpr std::array kRoutes = {
    Route{"POST", "/v1/sql", Access::kRead, RunSql, "", size_t{1} << 20}};

}  // namespace

std::span<const Route> SqlRoutes() { return kRoutes; }

}  // namespace ordex
