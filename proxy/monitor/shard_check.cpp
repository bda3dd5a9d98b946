#include "proxy/monitor/shard_check.h"

#include "base/crypto.h"
#include "base/json_writer.h"
#include "base/timestamp.h"
#include "cluster/placement.h"
#include "proxy/shard_survey.h"

namespace ordex {
namespace {

constexpr const char* kProbeMerchant = "probe";

Future<absl::Status> Write(ShardClient& shards, ShardTarget target, WriteOp op) {
  const WriteRequest request{.ops = {std::move(op)}};
  CO_ASSIGN_OR_RETURN(const std::vector<WriteResult> results,
                      co_await shards.Write(target, request));
  co_return results.front().status;
}

// Empty if a search does not find it.
Future<absl::StatusOr<std::string>> Find(ShardClient& shards, ShardTarget target, std::string id) {
  const SearchRequest request{.merchants = std::vector<std::string>{kProbeMerchant},
                              .is_scan = true};
  CO_ASSIGN_OR_RETURN(const ShardHits hits, co_await shards.Search(target, request, {}));
  while (true) {
    CO_ASSIGN_OR_RETURN(const std::vector<StoredOrder> orders,
                        co_await hits.reader->Read({0, 100}, true));
    if (orders.empty()) co_return "";
    const auto found = std::ranges::find(orders, id, &StoredOrder::id);
    if (found != orders.end()) co_return found->source;
  }
}

Future<absl::Status> ProbeOnce(ShardClient& shards, ShardTarget target, std::string id) {
  // The probe's index may be well while the others are known to be damaged.
  CO_RETURN_IF_ERROR((co_await shards.Describe(target, {})).status());
  std::string order;
  JsonWriter out(order);
  out.BeginObject().Key("merchant_id").String(kProbeMerchant).Key("order_id").String(id);
  out.Key("created_at").String(FormatTimestamp(NowMillis()));
  out.Key("status").String(RandomHex(8)).EndObject();
  WriteOp op{.merchant = kProbeMerchant, .id = id, .body = order};
  CO_RETURN_IF_ERROR(co_await Write(shards, target, op));
  CO_ASSIGN_OR_RETURN(const std::string stored, co_await Find(shards, target, id));
  if (stored != order) co_return Error(Fault::kDamaged, "the order did not come back as written");
  op.kind = WriteOp::Kind::kDelete;
  CO_RETURN_IF_ERROR(co_await Write(shards, target, op));
  CO_ASSIGN_OR_RETURN(const std::string left, co_await Find(shards, target, id));
  co_return left.empty() ? absl::OkStatus()
                         : Error(Fault::kDamaged, "the order was still there after its delete");
}

Future<ShardCheck> VerifyOnce(const Services& services, ShardId shard) {
  const std::shared_ptr<const ClusterMap> map = services.maps.Current();
  std::vector<DescribeRequest> requests;
  if (!services.is_cluster) requests.push_back({.node = kLocalNode, .verifies = true});
  const std::vector<Copy>& copies = map->CopiesOf(shard).in_sync;
  for (const Copy& copy : copies) requests.push_back({copy.node, copies.size() > 1, true});
  std::vector<Future<absl::StatusOr<ShardFacts>>> calls;
  calls.reserve(requests.size());
  for (const DescribeRequest& request : requests)
    calls.push_back(services.shards.Describe({shard, 0, map->version}, request));

  ShardCheck check;
  if (!requests.empty()) check.checksums = absl::OkStatus();
  std::vector<std::pair<std::string, ShardFacts>> answers;
  for (size_t i = 0; i < calls.size(); ++i) {
    absl::StatusOr<ShardFacts> facts = co_await calls[i];
    if (facts.ok()) {
      answers.emplace_back(requests[i].node, *std::move(facts));
    } else if (check.checksums->ok() || FaultOf(facts.status()) == Fault::kDamaged) {
      check.checksums = Error(FaultOf(facts.status()), "the copy on {}: {}", requests[i].node,
                              MessageOf(facts.status()));
    }
  }
  if (answers.size() > 1) check.copies = absl::OkStatus();
  if (const size_t wanted =
          services.is_cluster ? CopiesWanted(*map, map->ClusterOf(shard).first) : 0;
      answers.size() < wanted)
    check.copies =
        Error(Fault::kUnavailable, "only {} of {} could be read", answers.size(), wanted);
  for (size_t i = 1; i < answers.size(); ++i) {
    if (CopiesDiffer(answers[0].second, answers[i].second)) {
      check.copies = Error(Fault::kDamaged, "the copies on {} and {} have different orders",
                           answers[0].first, answers[i].first);
    }
  }
  co_return check;
}

}  // namespace

Future<absl::Status> ProbeShard(const Services& services, ShardId shard, std::string id) {
  for (int plan = 1;; ++plan) {
    co_await PauseBeforePlan(services, plan);
    const absl::Status status = co_await ProbeOnce(
        services.shards, {shard, kProbeIndex, services.maps.Current()->version}, id);
    if (status.ok() || FaultOf(status) != Fault::kStaleMap || plan == kMaxPlans) co_return status;
  }
}

Future<ShardCheck> VerifyShard(const Services& services, ShardId shard) {
  const ShardCheck first = co_await VerifyOnce(services, shard);
  // One copy may have heard of a deleted index a moment before the other.
  if (first.copies && !first.copies->ok() && FaultOf(*first.copies) == Fault::kDamaged)
    co_return co_await VerifyOnce(services, shard);
  co_return first;
}

}  // namespace ordex
