#include "proxy/order_writes.h"

#include <algorithm>
#include <map>

#include "cluster/map_edits.h"

#include "index/schema/definition.h"
#include "proxy/update_buffer.h"

namespace ordex {
namespace {

Future<absl::Status> EnsureIndex(const Services& services, const Caller& caller,
                                 const OrderWrites& writes) {
  CO_RETURN_IF_ERROR(co_await LookForIndex(services, writes.index));
  const std::shared_ptr<const ClusterMap> known = services.maps.Current();
  if (known->indexes.contains(writes.index) || known->aliases.contains(writes.index))
    co_return absl::OkStatus();
  const bool stores_anything = std::ranges::any_of(writes.ops, [](const WriteOp& op) {
    return op.is_put() || op.is_event() || !op.upsert.empty() || op.precondition.sets_version();
  });
  if (!stores_anything) co_return NoSuchIndex(writes.index);
  if (!caller.is_admin() && writes.index != kOrdersIndex) {
    co_return Error(Fault::kForbidden,
                    "there is no index {}, and only the admin key can create one",
                    Quoted(writes.index));
  }
  CO_ASSIGN_OR_RETURN(
      const Mapping mapping,
      ParseIndexDefinition(writes.whole_orders ? kOrdersIndex : writes.index, Json()));
  auto creation =
      UpdateMap(services, [&](ClusterMap& map) { return CreateIndex(writes.index, mapping, map); });
  const absl::Status created = co_await creation;
  co_return created.ok() || FaultOf(created) == Fault::kIndexExists ? absl::OkStatus() : created;
}

absl::StatusOr<IndexView> OpenForWrites(const ClusterMap& map, std::string_view name,
                                        const Caller& caller) {
  ASSIGN_OR_RETURN(const std::string_view index, WriteIndexOf(map, name));
  return IndexView::Open(map, index, caller);
}

struct ShardWrites {
  WriteRequest request;
  std::vector<size_t> positions;  // Of its ops in the whole.
  std::optional<Future<absl::StatusOr<std::vector<WriteResult>>>> answer;
};

// Sends the pending ops to their homes, or else the archived ones to the cold tier. Those that met
// a stale map are left pending.
Future<Done> SendTo(Tier tier, const Services& services, const IndexView& index,
                    const OrderWrites& writes, std::vector<WriteResult>& results,
                    std::vector<bool>& is_pending) {
  std::map<ShardId, ShardWrites> by_shard;
  for (size_t i = 0; i < writes.ops.size(); ++i) {
    if (tier == Tier::kCold ? results[i].outcome != WriteResult::Outcome::kArchived
                            : !is_pending[i])
      continue;
    const WriteOp& op = writes.ops[i];
    const absl::StatusOr<ShardId> id =
        tier == Tier::kCold ? index.ArchiveOf(op.merchant) : index.HomeOf(op.merchant, op.id);
    if (!id.ok()) {
      results[i] = {id.status()};
      continue;
    }
    ShardWrites& shard = by_shard[*id];
    shard.request.ops.push_back(op);
    if (const auto start = writes.load_start.find(*id); start != writes.load_start.end())
      shard.request.ops.back().precondition.number = start->second;
    shard.positions.push_back(i);
  }
  for (auto& [id, shard] : by_shard) {
    shard.request.policy = writes.policy.value_or(index.caller().write_policy());
    shard.request.policy.whole_orders = writes.whole_orders;
    shard.answer =
        services.buffer.Write(index.TargetOn(id), shard.request, index.schema().is_order_index());
  }
  for (auto& entry : by_shard) {
    ShardWrites& shard = entry.second;
    auto pending = *std::move(shard.answer);
    absl::StatusOr<std::vector<WriteResult>> answer = co_await pending;
    for (size_t i = 0; i < shard.positions.size(); ++i) {
      WriteResult& result = results[shard.positions[i]];
      result = answer.ok() ? std::move((*answer)[i]) : WriteResult{answer.status()};
      is_pending[shard.positions[i]] =
          !result.status.ok() && FaultOf(result.status) == Fault::kStaleMap;
    }
  }
  co_return Done{};
}

Future<Done> Send(const Services& services, const IndexView& index, const OrderWrites& writes,
                  std::vector<WriteResult>& results, std::vector<bool>& is_pending) {
  co_await SendTo(Tier::kHot, services, index, writes, results, is_pending);
  co_return co_await SendTo(Tier::kCold, services, index, writes, results, is_pending);
}

}  // namespace

Future<absl::StatusOr<std::vector<WriteResult>>> WriteOrders(const Services& services,
                                                             const Caller& caller,
                                                             OrderWrites& writes) {
  CO_RETURN_IF_ERROR(co_await EnsureIndex(services, caller, writes));
  std::vector<WriteResult> results(writes.ops.size());
  std::vector<bool> is_pending(writes.ops.size());
  const std::string name = writes.index;
  IndexEntry addressed_for;
  for (int plan = 1; plan <= kMaxPlans; ++plan) {
    co_await PauseBeforePlan(services, plan);
    const std::shared_ptr<const ClusterMap> map = services.maps.Current();
    const absl::StatusOr<IndexView> index = OpenForWrites(*map, name, caller);
    if (addressed_for.id == 0) {
      CO_RETURN_IF_ERROR(index.status());
      const absl::Status addressed = co_await AddressWrites(services, *index, writes.addressing,
                                                            writes.ops, results, is_pending);
      if (!addressed.ok() && FaultOf(addressed) == Fault::kStaleMap && plan < kMaxPlans) continue;
      CO_RETURN_IF_ERROR(addressed);
      addressed_for = index->entry();
    }
    // The ops were addressed for that very index, and not for another of its name. But they follow
    // an alias to one that places its orders alike.
    if (!index.ok() ||
        (index->entry().first_id != addressed_for.first_id &&
         (index->name() == name || index->schema().mapping().merchant_field !=
                                       addressed_for.schema->mapping().merchant_field)))
      break;
    writes.index = index->name();
    co_await Send(services, *index, writes, results, is_pending);
    if (std::find(is_pending.begin(), is_pending.end(), true) == is_pending.end()) break;
  }
  // Callers answer kStaleMap by starting over, which would repeat the writes that did succeed.
  for (size_t i = 0; i < results.size(); ++i) {
    if (is_pending[i]) results[i].status = Reclassify(results[i].status, Fault::kUnavailable);
  }
  co_return results;
}

Future<absl::StatusOr<WriteResult>> WriteOneOrder(const Services& services, const Caller& caller,
                                                  OrderWrites& writes) {
  CO_ASSIGN_OR_RETURN(std::vector<WriteResult> results,
                      co_await WriteOrders(services, caller, writes));
  CO_RETURN_IF_ERROR(results[0].status);
  co_return std::move(results[0]);
}

}  // namespace ordex
