#include <algorithm>
#include <array>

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
  const bool is_placed = call.map.placements.contains(merchant);
  std::string body;
  JsonWriter out(body);
  out.BeginObject()
      .Key("merchant")
      .String(merchant)
      .Key("cluster")
      .String(call.map.ClusterOf(shards[0]).first);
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
  if (std::ranges::any_of(call.map.indexes, [](const auto& index) {
        return index.second.archived_before.has_value();
      })) {
    const ShardId cold = ColdShardOf(call.map, merchant);
    out.Key("archive").BeginObject().Key("cluster").String(call.map.ClusterOf(cold).first);
    out.Key("shard").Integer(cold).EndObject();
  }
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

constexpr std::array kRoutes = {
    Route{"GET", "/v1/admin/merchants/{}/route", Access::kAdmin, ShowRoute, "order"},

};

}  // namespace

std::span<const Route> MerchantRoutes() { return kRoutes; }

}  // namespace ordex
