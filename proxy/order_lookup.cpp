#include "proxy/order_lookup.h"

#include "base/gather.h"
#include "cluster/routing.h"

namespace ordex {
namespace {

struct ShardGets {
  GetRequest request;
  std::vector<size_t> positions;  // Of its keys in the whole.
};

// Asks the keys' homes, or else the cold tier for those that have markers there.
Future<absl::Status> AskTier(Tier tier, const Services& services, const IndexView& index,
                             const std::vector<GetRequest::Key>& keys, std::vector<Lookup>& found) {
  const bool has_merchants = index.schema().is_order_index();
  std::map<ShardId, ShardGets> by_shard;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (tier == Tier::kCold &&
        (!found[i].ok() || *found[i] == nullptr || (*found[i])->presence != Presence::kMarker))
      continue;
    const std::string merchant = keys[i].merchant.value_or("");
    CO_ASSIGN_OR_RETURN(const ShardId shard, tier == Tier::kCold
                                                 ? index.ArchiveOf(merchant)
                                                 : index.HomeOf(merchant, keys[i].id));
    by_shard[shard].request.keys.push_back({has_merchants ? merchant : "", keys[i].id});
    by_shard[shard].positions.push_back(i);
  }
  std::vector<Future<absl::StatusOr<std::vector<StoredOrder>>>> calls;
  calls.reserve(by_shard.size());
  for (const auto& [shard, gets] : by_shard)
    calls.push_back(services.shards.Get(index.TargetOn(shard), gets.request));
  absl::Status of_all;
  auto call = calls.begin();
  for (const auto& entry : by_shard) {
    auto& pending = *call++;
    absl::StatusOr<std::vector<StoredOrder>> orders = co_await pending;
    if (!orders.ok() && ConcernsWholeRequest(orders.status())) of_all = orders.status();
    size_t next = 0;
    for (const size_t i : entry.second.positions) {
      // The shard leaves out the keys that it does not have.
      const bool is_there = orders.ok() && next < orders->size() &&
                            (*orders)[next].id == keys[i].id &&
                            (!has_merchants || (*orders)[next].merchant == keys[i].merchant);
      found[i] = is_there ? std::make_shared<StoredOrder>(std::move((*orders)[next++])) : nullptr;
      if (!orders.ok()) found[i] = orders.status();
    }
  }
  co_return of_all;
}

}  // namespace

Future<absl::StatusOr<std::vector<Lookup>>> GetOrders(const Services& services,
                                                      const IndexView& index,
                                                      const std::vector<GetRequest::Key>& keys) {
  std::vector<Lookup> found(keys.size(), nullptr);
  if (!index.exists()) co_return found;
  CO_RETURN_IF_ERROR(co_await AskTier(Tier::kHot, services, index, keys, found));
  if (index.schema().is_order_index())
    CO_RETURN_IF_ERROR(co_await AskTier(Tier::kCold, services, index, keys, found));
  for (Lookup& lookup : found) {
    if (lookup.ok() && *lookup != nullptr && (*lookup)->presence != Presence::kOrder)
      lookup = nullptr;
  }
  co_return found;
}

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

Future<absl::StatusOr<std::vector<Lookup>>> GetOrdersByIds(const Services& services,
                                                           const IndexView& index,
                                                           const std::vector<std::string>& ids) {
  std::vector<Lookup> found(ids.size(), nullptr);
  if (ids.empty()) co_return found;
  StringMap<Lookup> by_id;
  std::vector<std::string> distinct;
  for (const std::string& id : ids) {
    if (by_id.try_emplace(id, nullptr).second) distinct.push_back(id);
  }
  auto lookup = FindByIds(services, index, std::move(distinct), true);
  absl::StatusOr<std::vector<StoredOrder>> orders = co_await lookup;
  if (ConcernsWholeRequest(orders.status())) co_return orders.status();
  if (!orders.ok()) co_return std::vector<Lookup>(ids.size(), orders.status());
  for (StoredOrder& order : *orders) {
    if (order.presence != Presence::kOrder) continue;
    Lookup& entry = by_id[order.id];
    entry = entry.ok() && *entry == nullptr
                ? Lookup(std::make_shared<StoredOrder>(std::move(order)))
                : AmbiguousId(order.id);
  }
  for (size_t i = 0; i < ids.size(); ++i) found[i] = by_id[ids[i]];
  co_return found;
}

absl::Status NoSuchOrder(std::string_view merchant, std::string_view id) {
  return Error(Fault::kNoDocument, "the merchant {} has no order {}", Quoted(merchant), Quoted(id));
}

absl::Status AmbiguousId(std::string_view id) {
  return Error(Fault::kConflict,
               "[{}]: several merchants have an order with this id; name one with routing", id);
}

}  // namespace ordex
