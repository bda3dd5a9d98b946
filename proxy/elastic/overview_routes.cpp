#include <array>

#include "base/json_read.h"
#include "proxy/elastic/elastic_routes.h"
#include "proxy/elastic/hit_writer.h"
#include "proxy/shard_survey.h"

// What clients and scripts ask of the whole service.
namespace ordex {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// What the official clients of both families check before they will talk.
Reply Describe(const Call& /*call*/) {
  co_return JsonResponse(
      R"({"name":"ordex","cluster_name":"ordex","version":{"number":"7.10.2","build_flavor":"default",)"
      R"("lucene_version":"8.7.0","minimum_wire_compatibility_version":"6.8.0",)"
      R"("minimum_index_compatibility_version":"6.0.0-beta1"},"tagline":"You Know, for Search"})");
}

struct ClusterHealth {
  Health health = Health::kRed;
  int64_t nodes = 1;
  int64_t primaries = 0;
  int64_t active = 0;
  int64_t wanted = 0;
  int64_t joining = 0;
};

Future<absl::StatusOr<ClusterHealth>> Examine(const Call& call) {
  CO_ASSIGN_OR_RETURN(const Survey survey, co_await AskEveryone(call.services, call.map, 0));
  ClusterHealth found{HealthOf(call.services, call.map, survey)};
  if (call.services.is_cluster)
    found.nodes = std::ranges::count_if(
        survey, [](const auto& entry) { return entry.first.first == 0 && entry.second.ok(); });
  // To Elasticsearch's clients a shard is a part of an index.
  for (ShardId shard = 1; shard < call.map.next_shard_id && !call.map.indexes.empty(); ++shard) {
    const CopyCount copies = CountCopies(call.services, call.map, survey, shard);
    found.primaries += copies.active > 0 ? 1 : 0;
    found.active += static_cast<int64_t>(copies.active);
    found.wanted += static_cast<int64_t>(std::max(copies.wanted, copies.active));
    found.joining += call.map.CopiesOf(shard).HasAllWanted() ? 0 : 1;
  }
  co_return found;
}

absl::StatusOr<bool> IsAsAwaited(const Call& call, const ClusterHealth& found) {
  const std::string_view status = call.Parameter("wait_for_status");
  if (!status.empty() && status != "green" && status != "yellow" && status != "red")
    return AboutField("wait_for_status", BadArgument("it must be green, yellow or red"));
  const Json shards = OptionOf({}, call.target, "wait_for_active_shards");
  ASSIGN_OR_RETURN(const int64_t needed,
                   shards.text == "all" ? found.wanted : ReadInteger(shards, 0, 0, INT32_MAX));
  const bool needs_rest = call.Parameter("wait_for_no_relocating_shards") == "true" ||
                          call.Parameter("wait_for_no_initializing_shards") == "true";
  return (status != "green" || found.health == Health::kGreen) &&
         (status != "yellow" || found.health != Health::kRed) && found.active >= needed &&
         !(needs_rest && found.joining > 0);
}

HttpResponse HealthResponse(const ClusterHealth& found, bool timed_out) {
  std::string body;
  JsonWriter out(body);
  out.BeginObject()
      .Raw(R"("cluster_name":"ordex")")
      .Key("status")
      .String(NameOf(found.health))
      .Key("timed_out")
      .Boolean(timed_out);
  out.Key("number_of_nodes").Integer(found.nodes).Key("number_of_data_nodes").Integer(found.nodes);
  out.Key("active_primary_shards")
      .Integer(found.primaries)
      .Key("active_shards")
      .Integer(found.active);
  out.Key("initializing_shards")
      .Integer(found.joining)
      .Key("unassigned_shards")
      .Integer(std::max<int64_t>(found.wanted - found.active - found.joining, 0));
  out.Raw(R"("relocating_shards":0,"delayed_unassigned_shards":0,"number_of_pending_tasks":0)");
  out.Key("active_shards_percent_as_number")
      .Double(found.wanted == 0
                  ? 100
                  : 100.0 * static_cast<double>(found.active) / static_cast<double>(found.wanted))
      .EndObject();
  return JsonResponse(std::move(body), timed_out ? 408 : 200);
}

Reply ShowHealth(const Call& first) {
  constexpr int64_t kDefaultMillis = 30'000;
  CO_ASSIGN_OR_RETURN(const int64_t millis, ReadDuration(OptionOf({}, first.target, "timeout"),
                                                         kDefaultMillis, 10 * kDefaultMillis));
  const Clock::time_point end = Clock::now() + std::chrono::milliseconds(millis);
  while (true) {
    const std::shared_ptr<const ClusterMap> map = first.services.maps.Current();
    const Call call{first.services, *map, first.caller, first.request, first.target, first.path};
    CO_ASSIGN_OR_RETURN(ClusterHealth found, co_await Examine(call));
    const absl::Status named =
        OpenIndexes(*map, call.path.empty() ? "" : call.path[0], call.caller, {}).status();
    if (!named.ok() && FaultOf(named) != Fault::kNoIndex) co_return named;
    if (!named.ok()) found = {.nodes = found.nodes};
    CO_ASSIGN_OR_RETURN(const bool is_as_awaited, IsAsAwaited(call, found));
    const bool is_over = named.ok() && is_as_awaited;
    if (is_over || Clock::now() >= end) co_return HealthResponse(found, !is_over);
    co_await call.services.timers.Sleep(200ms);
  }
}

constexpr std::string_view kHealth =
    "wait_for_status wait_for_no_relocating_shards wait_for_no_initializing_shards local";
constexpr std::array kRoutes = {
    Route{"GET", "/", Access::kAnyKey, Describe, ""},
    Route{"GET", "/_cluster/health", Access::kAnyKey, ShowHealth, kHealth},
    Route{"GET", "/_cluster/health/{}", Access::kAnyKey, ShowHealth, kHealth},
};

}  // namespace

std::span<const Route> OverviewRoutes() { return kRoutes; }

}  // namespace ordex
