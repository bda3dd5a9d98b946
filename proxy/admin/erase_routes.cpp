#include <array>

#include "base/json_read.h"
#include "cluster/migration_edits.h"
#include "index/query/field_queries.h"
#include "proxy/admin/admin_routes.h"
#include "proxy/event_spool.h"
#include "proxy/order_search.h"

// An erasure has three steps, and is safe to repeat: empty the proxies' buffers, rewrite the
// buyer's orders, and have every copy of every shard drop whatever has ever been replaced.
namespace ordex {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kBuyerField = "buyer_id";
constexpr uint32_t kOrdersAtATime = 1000;

Future<absl::StatusOr<int64_t>> EraseIn(const Call& call, const std::string& name,
                                        std::span<const std::string_view> buyers) {
  CO_ASSIGN_OR_RETURN(const IndexView index, IndexView::Open(call.map, name, call.caller));
  const Field* mapped = index.schema().Find(kBuyerField);
  if (mapped == nullptr || mapped->type == FieldType::kObject) co_return 0;
  CO_ASSIGN_OR_RETURN(const Field* field, index.RequireField(kBuyerField));
  std::vector<Query> matches;
  for (const std::string_view& buyer : buyers) {
    // Where ids are numbers, one that is not matches nothing.
    if (absl::StatusOr<Query> match = QueryEquals(*field, std::span(&buyer, 1)); match.ok())
      matches.push_back(*std::move(match));
  }
  OrderSearch search;
  search.request.query = AnyOf(std::move(matches));
  CO_ASSIGN_OR_RETURN(OrderScan scan, co_await ScanOrders(call.services, index, search));
  int64_t count = 0;
  while (true) {
    CO_ASSIGN_OR_RETURN(const std::vector<StoredOrder> orders,
                        co_await ReadSome(scan, kOrdersAtATime, false));
    if (orders.empty()) break;
    OrderWrites writes{.index = name};
    for (const StoredOrder& order : orders)
      writes.ops.push_back({.kind = WriteOp::Kind::kErase,
                            .merchant = order.merchant,
                            .id = order.id,
                            .body = "{}"});
    CO_ASSIGN_OR_RETURN(const std::vector<WriteResult> results,
                        co_await WriteOrders(call.services, call.caller, writes));
    for (const WriteResult& result : results) CO_RETURN_IF_ERROR(result.status);
    count += std::ssize(orders);
  }
  co_return count;
}

Future<absl::Status> AwaitPurge(const Services& services, ShardId shard, int64_t seq,
                                std::string node) {
  const DescribeRequest request{.node = std::move(node)};
  for (auto pause = 10ms;; pause = std::min(2 * pause, 1000ms)) {
    auto describe = services.shards.Describe({shard, 0, services.maps.Current()->version}, request);
    CO_ASSIGN_OR_RETURN(const ShardFacts facts, co_await describe);
    // A copy that is still empty will get only what the primary has now.
    if (facts.purged_seq >= seq || facts.seq == 0) co_return absl::OkStatus();
    if (!facts.purge_problem.empty())
      co_return Error(Fault::kUnavailable, "shard {} cannot rewrite its files: {}", shard,
                      facts.purge_problem);
    co_await services.timers.Sleep(pause);
  }
}

Future<absl::Status> PurgeEverywhere(const Call& call, bool skips_silent) {
  std::map<ShardId, int64_t> seqs;
  const DescribeRequest of_primary;
  for (ShardId shard = 1; shard < call.map.next_shard_id; ++shard) {
    if (call.services.is_cluster && call.map.CopiesOf(shard).term == 0) continue;
    auto describe = call.services.shards.Describe({shard, 0, call.map.version}, of_primary);
    CO_ASSIGN_OR_RETURN(const ShardFacts facts, co_await describe);
    seqs[shard] = facts.seq;
  }
  auto ask = UpdateMap(call.services, [&](ClusterMap& map) {
    // A move may have staged the orders as they were.
    if (!map.migrations.empty() &&
        (call.map.migrations.empty() || map.migrations.back().id != call.map.migrations.back().id))
      return Error(Fault::kConflict, "a migration started meanwhile; erase again when it is over");
    for (const auto& [shard, seq] : seqs)
      map.purge_seqs[shard] = std::max(map.purge_seqs[shard], seq);
    return absl::OkStatus();
  });
  CO_RETURN_IF_ERROR(co_await ask);
  for (const auto& entry : seqs) {
    std::vector<std::string> nodes(call.services.is_cluster ? 0 : 1);
    // A node that is no longer meant to have a copy may still have one.
    for (const auto& [name, node] : call.map.nodes) {
      if (node.cluster == call.map.ClusterOf(entry.first).first) nodes.push_back(name);
    }
    for (const std::string& node : nodes) {
      auto purge = AwaitPurge(call.services, entry.first, entry.second, node);
      const absl::Status purged = co_await purge;
      if (purged.ok() || (skips_silent && !call.map.CopiesOf(entry.first).primary.node.empty() &&
                          node != call.map.CopiesOf(entry.first).primary.node))
        continue;
      co_return Error(FaultOf(purged), "the orders are erased, but old files remain: {}",
                      MessageOf(purged));
    }
  }
  co_return absl::OkStatus();
}

Reply Erase(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  CO_RETURN_IF_ERROR(ExpectMembers(*body, "erase", {"buyer", "force"}));
  CO_ASSIGN_OR_RETURN(const bool is_forced, ReadBoolean((*body)["force"], false));
  CO_ASSIGN_OR_RETURN(const std::vector<std::string> given, ReadTexts((*body)["buyer"]));
  const std::vector<std::string_view> buyers(given.begin(), given.end());
  if (buyers.empty() || buyers.size() > kMaxClauses || std::ranges::contains(buyers, ""))
    co_return AboutField("buyer", BadArgument("give from 1 to {} ids", kMaxClauses));
  if (const Migration* active = ActiveMigration(call.map))
    co_return Error(
        Fault::kConflict,
        "migration {} has copies of orders on their way; erase when it is over, or abort it",
        active->id);

  CO_RETURN_IF_ERROR(co_await FlushAllSpools(call.services, is_forced));
  if (call.services.maps.Current()->indexes.size() > call.map.indexes.size()) co_return StalePlan();
  int64_t orders = 0;
  for (const auto& index : call.map.indexes) {
    CO_ASSIGN_OR_RETURN(const int64_t count, co_await EraseIn(call, index.first, buyers));
    orders += count;
  }
  CO_RETURN_IF_ERROR(co_await PurgeEverywhere(call, is_forced));
  co_return JsonResponse(fmt::format(R"({{"buyers":{},"orders":{}}})", buyers.size(), orders));
}

constexpr std::array kRoutes = {Route{"POST", "/v1/admin/erase", Access::kAdmin, Erase, ""}};

}  // namespace

std::span<const Route> EraseRoutes() { return kRoutes; }

}  // namespace ordex
