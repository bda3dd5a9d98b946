#include <algorithm>
#include <array>
#include <ranges>

#include "base/json_writer.h"
#include "cluster/map_edits.h"
#include "cluster/migration_edits.h"
#include "cluster/placement.h"
#include "proxy/admin/admin_routes.h"
#include "proxy/admin/advice.h"
#include "proxy/admin/migration_json.h"
#include "proxy/monitor/monitor.h"

namespace ordex {
namespace {

class StatusReport {
 public:
  StatusReport(const Call& call, const Survey& survey) : call_(call), survey_(survey) {}

  std::string Write() {
    absl::Status problem = call_.services.maps.health();
    problem.Update(CheckNotRestoring(call_.map));
    if (!problem.ok()) out_.Key("problem").String(MessageOf(problem));
    out_.Key("restoring").Boolean(!call_.map.restore.empty());
    is_settled_ = !WouldPlaceAgain();
    out_.Key("clusters").BeginArray();
    for (const auto& [name, cluster] : call_.map.clusters) WriteCluster(name, cluster);
    out_.EndArray().Key("nodes").BeginArray();
    for (const auto& [name, node] : call_.map.nodes) WriteNode(name, node);
    out_.EndArray().Key("advice").BeginArray();
    for (const auto& [problem, command] :
         Advise(call_.map, answered_, call_.services.monitor.options().max_shard_orders))
      out_.BeginObject().Key("problem").String(problem).Key("command").String(command).EndObject();
    out_.EndArray();
    if (const Migration* active = ActiveMigration(call_.map))
      WriteMigration(call_.map, *active, out_.Key("migration"));
    return fmt::format(R"({{"health":"{}","settled":{},"map_version":{},{}}})",
                       NameOf(HealthOf(call_.services, call_.map, survey_)), is_settled_,
                       call_.map.version, members_);
  }

 private:
  [[nodiscard]] bool WouldPlaceAgain() const {
    ByName<Liveness> liveness;
    for (const auto& [name, node] : call_.map.nodes)
      liveness[name] = survey_.at({0, name}).ok() ? Liveness::kUp : Liveness::kDown;
    ClusterMap trial = call_.map;
    return PlaceShards(liveness, trial);
  }

  [[nodiscard]] std::string ProblemOf(const Copy& primary, const absl::Status& failure) const {
    const auto node = call_.map.nodes.find(primary.node);
    if (node == call_.map.nodes.end() || node->second.folder_id == primary.folder_id)
      return std::string(MessageOf(failure));
    return fmt::format(
        "{} has another data folder now; if no replica takes over, it needs the old one",
        primary.node);
  }

  void WriteCluster(const std::string& name, const Cluster& cluster) {
    ShardFacts sum;
    out_.BeginObject()
        .Key("name")
        .String(name)
        .Key("tier")
        .String(NameOf(cluster.tier))
        .Key("shards")
        .BeginArray();
    for (const ShardId shard : cluster.shards) WriteShard(shard, sum);
    out_.EndArray().Key("orders").Integer(sum.orders).Key("bytes").Integer(sum.bytes).EndObject();
  }

  void WriteShard(ShardId shard, ShardFacts& sum) {
    const ShardCopies& copies = call_.map.CopiesOf(shard);
    const absl::StatusOr<ShardFacts>& facts = survey_.at({shard, ""});
    is_settled_ &= facts.ok() && copies.HasAllWanted() &&
                   copies.in_sync.size() == copies.wanted.size() &&
                   (copies.wanted.empty() || copies.wanted[0] == copies.primary);

    if (facts.ok()) {
      answered_[shard] = *facts;
      sum.orders += facts->orders;
      sum.bytes += facts->bytes;
    }
    out_.BeginObject().Key("id").Integer(shard).Key("health").String(
        NameOf(CountCopies(call_.services, call_.map, survey_, shard).health()));
    out_.Key("orders")
        .Raw(facts.ok() ? std::to_string(facts->orders) : "null")
        .Key("bytes")
        .Raw(facts.ok() ? std::to_string(facts->bytes) : "null")
        .Key("primary")
        .String(PrimaryName(call_, shard));
    out_.Key("replicas").BeginArray();
    for (const Copy& copy : copies.in_sync) {
      if (copy != copies.primary) out_.String(copy.node);
    }
    out_.EndArray().Key("joining").BeginArray();
    for (const Copy& copy : copies.wanted) {
      if (!copies.IsInSync(copy)) out_.String(copy.node);
    }
    out_.EndArray();
    if (!facts.ok()) out_.Key("problem").String(ProblemOf(copies.primary, facts.status()));
    WriteDigests(shard, copies);
    out_.EndObject();
  }

  void WriteDigests(ShardId shard, const ShardCopies& copies) {
    if (!survey_.contains({shard, copies.primary.node}) || copies.in_sync.empty()) return;
    out_.Key("digests").BeginArray();
    for (const Copy& copy : copies.in_sync) {
      const absl::StatusOr<ShardFacts>& facts = survey_.at({shard, copy.node});
      if (!facts.ok()) {
        out_.String("no answer from " + copy.node);
        continue;
      }
      const uint64_t sum = std::ranges::fold_left(
          facts->digest | std::views::transform(&DigestPart::sum), uint64_t{0}, std::plus());
      out_.String(fmt::format("{:016x} at seq {}", sum, facts->seq));
    }
    out_.EndArray();
  }

  void WriteNode(const std::string& name, const NodeEntry& node) {
    const Copy self{name, node.folder_id};
    const auto count = [this](auto holds) {
      return std::ranges::count_if(
          call_.map.copies, holds,
          [](const auto& entry) -> const ShardCopies& { return entry.second; });
    };
    out_.BeginObject()
        .Key("name")
        .String(name)
        .Key("cluster")
        .String(node.cluster)
        .Key("zone")
        .String(node.zone);
    out_.Key("up")
        .Boolean(survey_.at({0, name}).ok())
        .Key("drained")
        .Boolean(IsDrained(call_.map, node));
    if (const auto& ping = survey_.at({0, name}); ping.ok()) {
      out_.Key("disk_free_bytes")
          .Integer(ping->disk.free_bytes)
          .Key("disk_bytes")
          .Integer(ping->disk.bytes);
    } else {
      out_.Key("problem").String(MessageOf(ping.status()));
    }
    out_.Key("copies").Integer(
        count([&](const ShardCopies& copies) { return copies.IsInSync(self); }));
    out_.Key("primaries")
        .Integer(count([&](const ShardCopies& copies) { return copies.primary == self; }))
        .EndObject();
  }

  const Call& call_;
  const Survey& survey_;
  std::map<ShardId, ShardFacts> answered_;
  std::string members_;
  JsonWriter out_{members_};

  bool is_settled_ = true;  // No copy or primary is on its way somewhere.
};

Reply ShowStatus(const Call& call) {
  CO_ASSIGN_OR_RETURN(const Survey survey, co_await AskEveryone(call.services, call.map, 0,
                                                                call.Parameter("digests") == "true"
                                                                    ? Reach::kDigests
                                                                    : Reach::kPrimaries));
  co_return JsonResponse(StatusReport(call, survey).Write());
}

constexpr std::array kRoutes = {
    Route{"GET", "/v1/admin/status", Access::kAdmin, ShowStatus, "digests"}};

}  // namespace

std::span<const Route> StatusRoutes() { return kRoutes; }

}  // namespace ordex
