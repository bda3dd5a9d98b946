#include <array>

#include "base/json_read.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "cluster/map_edits.h"
#include "cluster/migration_edits.h"
#include "index/schema/definition.h"
#include "proxy/admin/admin_routes.h"
#include "proxy/admin/migration_json.h"

// The requests that start a migration.
namespace ordex {
namespace {

// Both go into the cluster map.
constexpr size_t kMaxStatuses = 100;
constexpr size_t kMaxDefinitionBytes = 400'000;

absl::StatusOr<int64_t> ParseAge(std::string_view text) {
  // Not minutes, as 6m would be meant for months.
  if (const std::optional<int64_t> millis = ParseDuration(text, {"h", "d", "w"})) return *millis;
  return AboutField(
      "older_than",
      BadArgument("{} is not an age in hours, days or weeks, such as 180d", Quoted(text)));
}

absl::StatusOr<uint32_t> ParseMinuteOfDay(std::string_view text) {
  const std::vector<std::string_view> parts = Split(text, ':');
  const std::optional<uint32_t> hour = ParseNumber<uint32_t>(parts.front());
  const std::optional<uint32_t> minute = ParseNumber<uint32_t>(parts.back());
  if (parts.size() == 2 && parts.back().size() == 2 && hour && minute && *hour < 24 && *minute < 60)
    return (*hour * 60) + *minute;
  return AboutField("daily",
                    BadArgument("{} is neither a time such as 03:30 nor \"off\"", Quoted(text)));
}

// With a schedule, it stores that in place of starting the migration.
Reply Submit(const Call& call, const Json& body, MigrationRequest request,
             std::optional<ArchiveSchedule> schedule) {
  CO_ASSIGN_OR_RETURN(request.rate, ReadInteger(body["rate"], kDefaultMoveRate, 0, INT32_MAX));
  CO_ASSIGN_OR_RETURN(const bool is_dry_run, ReadBoolean(body["dry_run"], false));
  co_await ResumeOn(call.services.workers);
  CO_ASSIGN_OR_RETURN(const MigrationEstimate estimate, call.services.estimate(request));
  if (is_dry_run) {
    co_return JsonResponse(
        fmt::format(R"({{"dry_run":true,"kind":"{}","orders":{},"bytes":{},"slots":{}}})",
                    NameOf(request.kind), estimate.orders, estimate.bytes, estimate.slots));
  }
  std::string reply;
  CO_RETURN_IF_ERROR(call.services.maps.Update([&](ClusterMap& map) {
    if (schedule) {
      schedule->request = request;
      map.schedules[request.subject] = *schedule;
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(AddMigration(request, map));
    map.migrations.back().total_orders = estimate.orders;
    map.migrations.back().total_bytes = estimate.bytes;
    reply = MigrationJson(map, map.migrations.back());
    return absl::OkStatus();
  }));
  JsonWriter out(reply);
  if (schedule) WriteSchedule(*schedule, out);
  co_return JsonResponse(std::move(reply), schedule ? 200 : 202);
}

Reply Unschedule(const Call& call, const Json& body, std::string index) {
  CO_RETURN_IF_ERROR(ExpectMembers(body, "ending a schedule", {"index", "daily"}));
  auto update = UpdateMap(call.services, [&](ClusterMap& map) {
    return map.schedules.erase(index) > 0
               ? absl::OkStatus()
               : Error(Fault::kNotFound, "the index {} has no daily archive", Quoted(index));
  });
  CO_RETURN_IF_ERROR(co_await update);
  std::string reply;
  JsonWriter(reply).BeginObject().Key("index").String(index).Key("daily").String("off").EndObject();
  co_return JsonResponse(std::move(reply));
}

absl::Status ReadCutOff(const Json& body, MigrationRequest& request,
                        std::optional<ArchiveSchedule>& schedule) {
  ASSIGN_OR_RETURN(const std::string_view zone_name, ReadText(body["tz"], "UTC"));
  const absl::StatusOr<absl::TimeZone> zone = ParseTimeZone(zone_name);
  RETURN_IF_ERROR(AboutField("tz", zone.status()));
  if (body["before"].is_null() == body["older_than"].is_null())
    return BadArgument("give either before or older_than");
  if (!body["before"].is_null()) {
    if (!body["daily"].is_null())
      return AboutField("daily", BadArgument("a schedule needs older_than, not a fixed time"));
    const std::optional<Timestamp> time = ParseTimestamp(body["before"].text, *zone);
    if (!time || !time->has_day)
      return AboutField("before",
                        BadArgument("{} is not a date such as 2026-03-01, or an RFC 3339 time",
                                    Quoted(body["before"].text)));
    // A cut-off in the future would make every search visit the cold tier until then.
    request.before = std::min(time->millis, NowMillis());
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const int64_t age, ParseAge(body["older_than"].text));
  request.before = NowMillis() - age;
  if (body["daily"].is_null()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const uint32_t minute, ParseMinuteOfDay(body["daily"].text));
  schedule = {.age_millis = age, .minute_of_day = minute, .zone = std::string(zone_name)};
  schedule->next_at = NextRunOf(*schedule, NowMillis());
  return absl::OkStatus();
}

Reply Archive(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  CO_RETURN_IF_ERROR(
      ExpectMembers(*body, "archive",
                    {"index", "before", "older_than", "status", "daily", "tz", "rate", "dry_run"}));
  MigrationRequest request{.kind = MoveKind::kArchive};
  CO_ASSIGN_OR_RETURN(request.subject, ReadText((*body)["index"], kOrdersIndex));
  if ((*body)["daily"].text == "off") co_return co_await Unschedule(call, *body, request.subject);
  CO_ASSIGN_OR_RETURN(request.statuses, ReadTexts((*body)["status"]));
  for (std::string& status : request.statuses) status = std::string(Trim(status));
  // An empty list is more likely a script's mistake than a wish to archive unfinished orders.
  if ((!(*body)["status"].is_null() && request.statuses.empty()) ||
      request.statuses.size() > kMaxStatuses || (*body)["status"].raw.size() > kMaxStatuses * 100)
    co_return AboutField("status", BadArgument("give from 1 to {} short words", kMaxStatuses));
  std::optional<ArchiveSchedule> schedule;
  CO_RETURN_IF_ERROR(ReadCutOff(*body, request, schedule));
  auto submitted = Submit(call, *body, request, schedule);
  co_return co_await submitted;
}

Reply MoveMerchant(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  CO_RETURN_IF_ERROR(ExpectMembers(*body, "move", {"to", "spread", "rate", "dry_run"}));
  if (call.path[0].size() > kMaxIdBytes)
    co_return BadArgument("a merchant has at most {} bytes", kMaxIdBytes);
  MigrationRequest request{.kind = MoveKind::kMerchant,
                           .subject = std::string(call.path[0]),
                           .cluster = std::string((*body)["to"].text)};
  CO_ASSIGN_OR_RETURN(request.spread, ReadInteger((*body)["spread"], 0, 1, kMaxShardsInCluster));
  auto submitted = Submit(call, *body, request, std::nullopt);
  co_return co_await submitted;
}

Reply Rebalance(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  if (!body->is_null()) CO_RETURN_IF_ERROR(ExpectMembers(*body, "rebalance", {"rate", "dry_run"}));
  const MigrationRequest request{.kind = MoveKind::kRebalance};
  auto submitted = Submit(call, *body, request, std::nullopt);
  co_return co_await submitted;
}

Reply Reindex(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  CO_RETURN_IF_ERROR(ExpectMembers(*body, "reindex", {"mapping", "rate", "dry_run"}));
  // What GET /INDEX/_mapping returns has the name around it.
  const Json& given = (*body)["mapping"];
  const Json& mapping =
      given[call.path[0]].Find("mappings") != nullptr ? given[call.path[0]] : given;
  CO_RETURN_IF_ERROR(ExpectObject(mapping, "mapping"));
  if (mapping.raw.size() > kMaxDefinitionBytes)
    co_return AboutField(
        "mapping",
        Error(Fault::kTooLarge, "it has more than {} bytes; leave out the fields that stay",
              kMaxDefinitionBytes));
  const MigrationRequest request{.kind = MoveKind::kReindex,
                                 .subject = std::string(call.path[0]),
                                 .definition = std::string(mapping.raw)};
  auto submitted = Submit(call, *body, request, std::nullopt);
  co_return co_await submitted;
}

constexpr std::array kRoutes = {
    Route{"POST", "/v1/admin/archive", Access::kAdmin, Archive, ""},
    Route{"POST", "/v1/admin/merchants/{}/move", Access::kAdmin, MoveMerchant, ""},
    Route{"POST", "/v1/admin/rebalance", Access::kAdmin, Rebalance, ""},
    Route{"POST", "/v1/admin/indexes/{}/reindex", Access::kAdmin, Reindex, ""},
};

}  // namespace

std::span<const Route> MoveRoutes() { return kRoutes; }

}  // namespace ordex
