#include <algorithm>
#include <array>

#include "base/json_read.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "cluster/map_edits.h"
#include "cluster/placement.h"
#include "proxy/admin/admin_routes.h"

namespace ordex {
namespace {

constexpr std::array kTiers = {Tier::kHot, Tier::kDedicated, Tier::kCold};
constexpr int64_t kMaxReplicas = 4;

Reply AddClusterRoute(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  CO_RETURN_IF_ERROR(ExpectMembers(*body, "cluster", {"name", "tier", "shards", "replicas"}));
  const std::string_view name = (*body)["name"].text;
  const auto* tier =
      std::ranges::find(kTiers, (*body)["tier"].text, [](Tier known) { return NameOf(known); });
  if (tier == kTiers.end())
    co_return AboutField("tier", BadArgument("it must be hot, dedicated or cold"));
  CO_ASSIGN_OR_RETURN(const int64_t shard_count,
                      ReadInteger((*body)["shards"], 0, 1, kMaxShardsInCluster));
  CO_ASSIGN_OR_RETURN(const int64_t replicas,
                      ReadInteger((*body)["replicas"], -1, 0, kMaxReplicas));
  if (replicas > 0 && !call.services.is_cluster)
    co_return AboutField("replicas", BadArgument("`ordex serve` has no second node for one"));

  int64_t slots = 0;
  auto update = UpdateMap(call.services, [&](ClusterMap& map) {
    const ShardId first = map.next_shard_id;
    RETURN_IF_ERROR(AddCluster(name, *tier, shard_count,
                               replicas < 0 ? std::nullopt : std::optional<uint32_t>(replicas),
                               map));
    slots = std::ranges::count_if(*tier == Tier::kCold ? map.cold_slots : map.hot_slots,
                                  [first](ShardId shard) { return shard >= first; });
    return absl::OkStatus();
  });
  CO_RETURN_IF_ERROR(co_await update);
  std::string reply;
  JsonWriter out(reply);
  out.BeginObject().Key("name").String(name).Key("tier").String(NameOf(*tier));
  out.Key("shards").Integer(shard_count).Key("slots").Integer(slots).EndObject();
  co_return JsonResponse(std::move(reply), 201);
}

absl::Status SetDrained(bool is_zone, const std::string& name, bool drained,
                        const std::set<std::string>& up, ClusterMap& map) {
  const auto is_named = [&](const auto& entry) {
    return (is_zone ? entry.second.zone : entry.first) == name;
  };
  if (std::ranges::none_of(map.nodes, is_named) && !(is_zone && map.drained_zones.contains(name))) {
    return Error(Fault::kNotFound, "there is no {} {}", is_zone ? "zone" : "node", Quoted(name));
  }
  if (!is_zone) {
    NodeEntry& node = map.nodes[name];
    node.drained = drained;
    if (!drained && IsDrained(map, node))
      return Error(Fault::kConflict, "its zone {} is drained; undrain that first", node.zone);
  } else if (drained) {
    map.drained_zones.insert(name);
  } else {
    map.drained_zones.erase(name);
  }
  for (const auto& entry : map.nodes) {
    const std::string& cluster = entry.second.cluster;
    const auto can_take_over = [&](const auto& other) {
      return other.second.cluster == cluster && !IsDrained(map, other.second) &&
             up.contains(other.first);
    };
    if (drained && is_named(entry) && map.clusters.contains(cluster) &&
        std::ranges::none_of(map.nodes, can_take_over)) {
      return Error(Fault::kConflict,
                   "the cluster {} would have no running node left; start another first", cluster);
    }
  }
  return absl::OkStatus();
}

Reply Drain(const Call& call) {
  const bool is_zone = call.target.segments[2] == "zones";
  const bool drained = call.target.segments[4] == "drain";
  const std::string name(call.path[0]);
  std::set<std::string> up;
  for (const auto& entry : call.map.nodes) {
    if (!drained) break;
    const DescribeRequest ping{.node = entry.first};
    auto describe = call.services.shards.Describe({}, ping);
    const absl::StatusOr<ShardFacts> answer = co_await describe;
    if (answer.ok()) up.insert(entry.first);
  }
  auto update = UpdateMap(
      call.services, [&](ClusterMap& map) { return SetDrained(is_zone, name, drained, up, map); });
  CO_RETURN_IF_ERROR(co_await update);
  std::string reply;
  JsonWriter(reply)
      .BeginObject()
      .Key("name")
      .String(name)
      .Key("drained")
      .Boolean(drained)
      .EndObject();
  co_return JsonResponse(std::move(reply));
}

constexpr std::array kRoutes = {
    Route{"POST", "/v1/admin/clusters", Access::kAdmin, AddClusterRoute, ""},
    Route{"POST", "/v1/admin/nodes/{}/drain", Access::kAdmin, Drain, ""},
    Route{"POST", "/v1/admin/nodes/{}/undrain", Access::kAdmin, Drain, ""},
    Route{"POST", "/v1/admin/zones/{}/drain", Access::kAdmin, Drain, ""},
    Route{"POST", "/v1/admin/zones/{}/undrain", Access::kAdmin, Drain, ""},
};

}  // namespace

std::span<const Route> ClusterRoutes() { return kRoutes; }

}  // namespace ordex
