#include <array>

#include "base/json_read.h"
#include "base/timestamp.h"
#include "proxy/admin/admin_routes.h"
#include "proxy/monitor/monitor.h"
#include "proxy/monitor/webhook.h"

namespace ordex {
namespace {

Reply ListSlowQueries(const Call& call) {
  const Monitor& monitor = call.services.monitor;
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("threshold_ms").Integer(monitor.options().slow_query_millis);
  out.Key("queries").BeginArray();
  for (const SlowQueries::Group& group : monitor.slow_queries().groups()) {
    out.BeginObject().Key("shape").String(group.shape).Key("key").String(group.key);
    out.Key("count").Integer(group.count).Key("total_ms").Integer(group.total_millis);
    out.Key("max_ms")
        .Integer(group.max_millis)
        .Key("last_at")
        .String(FormatTimestamp(group.last_at));
    out.Key("last_request_id").String(FormatRequestId(group.last_request)).EndObject();
  }
  out.EndArray().EndObject();
  co_return JsonResponse(std::move(body));
}

Reply ListAlerts(const Call& call) {
  const std::shared_ptr<const Monitor::State> state = call.services.monitor.state();
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("webhook").Boolean(!call.services.monitor.options().webhook.empty());
  if (!state->webhook_problem.empty()) out.Key("webhook_problem").String(state->webhook_problem);
  out.Key("alerts").BeginArray();
  for (const Alert& alert : state->firing) {
    WriteAlert(alert, out.BeginObject());
    out.EndObject();
  }
  out.EndArray().EndObject();
  co_return JsonResponse(std::move(body));
}

Reply RunCheck(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* request, call.ParseBody(json));
  if (!request->is_null()) CO_RETURN_IF_ERROR(ExpectMembers(*request, "check", {"quick"}));
  CO_ASSIGN_OR_RETURN(const bool is_quick, ReadBoolean((*request)["quick"], false));
  if (call.map.version == 0) co_return NoMapYet();
  const Checker::Results results =
      co_await call.services.monitor.checker().CheckAll(call.services, !is_quick);

  const std::shared_ptr<const ClusterMap> map = call.services.maps.Current();
  bool is_ok = true;
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("shards").BeginArray();
  for (const auto& [shard, check] : results) {
    out.BeginObject().Key("id").Integer(shard).Key("cluster").String(map->ClusterOf(shard).first);
    std::vector<std::string> problems;
    for (const auto& [name, result] :
         {std::pair("probe", check.probe), std::pair("checksums", check.checksums),
          std::pair("copies", check.copies)}) {
      out.Key(name).String(
          result.transform([](const absl::Status& status) { return status.ok() ? "ok" : "failed"; })
              .value_or("skipped"));
      if (result && !result->ok())
        problems.push_back(fmt::format("{}: {}", name, MessageOf(*result)));
    }
    is_ok &= problems.empty();
    out.Key("problems").StringArray(problems).EndObject();
  }
  out.EndArray().Key("ok").Boolean(is_ok).EndObject();
  co_return JsonResponse(std::move(body));
}

constexpr std::array kRoutes = {
    Route{"GET", "/v1/admin/slow-queries", Access::kAdmin, ListSlowQueries, ""},
    Route{"GET", "/v1/admin/alerts", Access::kAdmin, ListAlerts, ""},
    Route{"POST", "/v1/admin/check", Access::kAdmin, RunCheck, ""},
};

}  // namespace

std::span<const Route> MonitorRoutes() { return kRoutes; }

}  // namespace ordex
