#include "proxy/order_lookup.h"

#include "base/gather.h"
#include "cluster/routing.h"

namespace ordex {

Future<absl::StatusOr<std::vector<StoredOrder>>> FindByIds(const Services& services,
                                                           const IndexView& index,
                                                           std::vector<std::string> ids,
                                                           bool with_source) {
  GetRequest request{.with_source = with_source};
  for (std::string& id : ids) request.keys.push_back({std::nullopt, std::move(id)});
  std::vector<Future<absl::StatusOr<std::vector<StoredOrder>>>> calls;
  for (const ShardId shard : ShardsToSearch(index.map(), index.caller().merchants(),
                                            index.entry().archived_before.has_value())) {
    calls.push_back(services.shards.Get(index.TargetOn(shard), request));
  }
  auto gathered = Gather(std::move(calls));
  CO_ASSIGN_OR_RETURN(std::vector<std::vector<StoredOrder>> answers, co_await gathered);
  std::vector<StoredOrder> found;
  for (std::vector<StoredOrder>& answer : answers) {
    for (StoredOrder& order : answer) {
      if (order.presence != Presence::kMarker && index.caller().Reaches(order.merchant))
        found.push_back(std::move(order));
    }
  }
  co_return found;
}

Future<absl::StatusOr<std::optional<StoredOrder>>> GetOrder(const Services& services,
                                                            const IndexView& index,
                                                            std::string routing, std::string id) {
  const bool has_merchants = index.schema().is_order_index();
  if (has_merchants && !routing.empty()) CO_RETURN_IF_ERROR(index.caller().CheckMerchant(routing));
  if (!index.exists()) co_return std::nullopt;
  std::vector<StoredOrder> found;
  if (has_merchants && routing.empty()) {
    auto lookup = FindByIds(services, index, std::vector(1, id), true);
    CO_ASSIGN_OR_RETURN(found, co_await lookup);
  } else {
    GetRequest request;
    request.keys.push_back({has_merchants ? routing : "", id});
    auto get = services.shards.Get(index.TargetOn(index.HomeOf(routing, id)), request);
    CO_ASSIGN_OR_RETURN(found, co_await get);
    if (has_merchants && !found.empty() && found[0].presence == Presence::kMarker) {
      CO_ASSIGN_OR_RETURN(const ShardId cold, index.ArchiveOf(routing));
      auto get_archived = services.shards.Get(index.TargetOn(cold), request);
      CO_ASSIGN_OR_RETURN(found, co_await get_archived);
    }
  }
  std::erase_if(found, [](const StoredOrder& order) { return order.presence != Presence::kOrder; });
  if (found.size() > 1) co_return AmbiguousId(id);
  if (found.empty()) co_return std::nullopt;
  co_return std::move(found[0]);
}

absl::Status AmbiguousId(std::string_view id) {
  return Error(Fault::kConflict,
               "[{}]: several merchants have an order with this id; name one with routing", id);
}

}  // namespace ordex
