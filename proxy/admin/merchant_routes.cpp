#include <algorithm>
#include <array>

#include "base/json_read.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "cluster/routing.h"
#include "proxy/admin/admin_routes.h"

namespace ordex {
namespace {

absl::Status CheckRoutable(const ClusterMap& map, std::string_view merchant) {
  if (merchant.size() > kMaxIdBytes)
    return BadArgument("a merchant has at most {} bytes", kMaxIdBytes);
  return map.hot_slots.empty() ? Error(Fault::kUnavailable, "there is no hot cluster yet")
                               : absl::OkStatus();
}

Reply ShowRoute(const Call& call) {
  const std::string_view merchant = call.path[0];
  CO_RETURN_IF_ERROR(CheckRoutable(call.map, merchant));
  const std::span<const ShardId> shards = ShardsOfMerchant(call.map, merchant);
  const auto cluster = std::ranges::find_if(call.map.clusters, [&](const auto& entry) {
    return std::ranges::binary_search(entry.second.shards, shards[0]);
  });
  const bool is_placed = call.map.placements.contains(merchant);
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("merchant").String(merchant).Key("cluster").String(cluster->first);
  out.Key("slot")
      .Integer(static_cast<int64_t>(SlotOf(merchant)))
      .Key("placed")
      .Boolean(is_placed)
      .Key("reason");
  out.String(is_placed ? fmt::format("it has a placement of its own, and the hash of an order's id "
                                     "picks among its {} shards",
                                     shards.size())
                       : fmt::format("its name hashes to slot {}, which belongs to shard {}",
                                     SlotOf(merchant), shards[0]));
  out.Key("shards").BeginArray();
  for (const ShardId shard : shards)
    out.BeginObject()
        .Key("id")
        .Integer(shard)
        .Key("primary")
        .String(PrimaryName(call, shard))
        .EndObject();
  out.EndArray();
  if (const std::string* order = call.target.Find("order")) {
    out.Key("order")
        .BeginObject()
        .Key("id")
        .String(*order)
        .Key("shard")
        .Integer(HomeOfOrder(call.map, merchant, *order))
        .EndObject();
  }
  out.EndObject();
  co_return JsonResponse(std::move(body));
}

absl::StatusOr<std::vector<ShardId>> ChooseShards(const ClusterMap& map, std::string_view merchant,
                                                  const Json& body) {
  RETURN_IF_ERROR(ExpectMembers(body, "move", {"to", "spread"}));
  const auto found = map.clusters.find(body["to"].text);
  if (found == map.clusters.end())
    return AboutField("to", BadArgument("there is no cluster {}", Quoted(body["to"].text)));
  const Cluster& cluster = found->second;
  if (cluster.tier == Tier::kCold)
    return AboutField("to", BadArgument("a cold cluster takes no new orders"));
  const auto count = static_cast<int64_t>(cluster.shards.size());
  ASSIGN_OR_RETURN(
      const int64_t spread,
      ReadInteger(body["spread"], cluster.tier == Tier::kDedicated ? count : 1, 1, count));
  std::vector<ShardId> shards;
  shards.reserve(spread);
  for (int64_t i = 0; i < spread; ++i)
    shards.push_back(cluster.shards[(SlotOf(merchant) + i) % count]);
  std::ranges::sort(shards);
  return shards;
}

Future<absl::Status> CheckHasNoOrders(const Services& services, const ClusterMap& map,
                                      const std::string& merchant) {
  const DescribeRequest request{.merchant = merchant};
  for (const ShardId shard : ShardsOfMerchant(map, merchant)) {
    auto describe = services.shards.Describe({shard, 0, map.version}, request);
    CO_ASSIGN_OR_RETURN(const ShardFacts facts, co_await describe);
    if (facts.has_merchant) {
      co_return Error(Fault::kConflict,
                      "the merchant {} has orders already, and only one without any can be placed",
                      Quoted(merchant));
    }
  }
  co_return absl::OkStatus();
}

// A first order that raced the change would be stranded on the old shard. So the merchant's writes
// are fenced first, and its old shards are asked only then.
Reply Place(const Call& call) {
  const std::string merchant(call.path[0]);
  CO_RETURN_IF_ERROR(CheckRoutable(call.map, merchant));
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  CO_ASSIGN_OR_RETURN(const std::vector<ShardId> shards, ChooseShards(call.map, merchant, *body));

  uint64_t fence = 0;
  auto fencing = UpdateMap(call.services, [&](ClusterMap& map) {
    fence = map.fences[merchant] = map.epoch = map.version;
    return absl::OkStatus();
  });
  CO_RETURN_IF_ERROR(co_await fencing);
  const std::shared_ptr<const ClusterMap> fenced = call.services.maps.Current();
  absl::Status verdict;
  if (!fenced->indexes.empty() &&
      !std::ranges::equal(ShardsOfMerchant(*fenced, merchant), shards)) {
    verdict = co_await CheckHasNoOrders(call.services, *fenced, merchant);
  }
  auto switching = UpdateMap(call.services, [&](ClusterMap& map) {
    const auto own = map.fences.find(merchant);
    if (own == map.fences.end() || own->second != fence)
      return Error(Fault::kUnavailable, "it took too long, or raced another move; try again");
    map.fences.erase(own);
    if (verdict.ok()) map.placements[merchant] = shards;
    map.epoch = map.version;
    return absl::OkStatus();
  });
  CO_RETURN_IF_ERROR(co_await switching);
  CO_RETURN_IF_ERROR(verdict);
  const std::shared_ptr<const ClusterMap> placed = call.services.maps.Current();
  const Call now{call.services, *placed, call.caller, call.request, call.target, call.path};
  co_return co_await ShowRoute(now);
}

constexpr std::array kRoutes = {
    Route{"GET", "/v1/admin/merchants/{}/route", Access::kAdmin, ShowRoute, "order"},
    Route{"POST", "/v1/admin/merchants/{}/move", Access::kAdmin, Place, ""},
};

}  // namespace

std::span<const Route> MerchantRoutes() { return kRoutes; }

}  // namespace ordex
