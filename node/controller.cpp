#include "node/controller.h"

#include "base/log.h"
#include "cluster/rpc/wire_values.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kOfficeKey = "/ordex/controller";
constexpr auto kOfficeLease = 3s;
constexpr auto kPingTimeout = 1s;
// So that one slow answer does not move primaries about.
constexpr auto kDownAfter = 2s;

}  // namespace

absl::StatusOr<bool> Controller::HoldOffice() {
  if (lease_ != 0) {
    ASSIGN_OR_RETURN(const bool renewed, etcd_.RenewLease(lease_));
    if (renewed) return true;
    lease_ = 0;
  }
  ASSIGN_OR_RETURN(const EtcdClient::Entry holder, etcd_.Get(kOfficeKey));
  if (holder.mod_revision != 0) return false;
  ASSIGN_OR_RETURN(const int64_t lease, etcd_.GrantLease(kOfficeLease));
  ASSIGN_OR_RETURN(const bool won, etcd_.Replace(kOfficeKey, 0, name_, lease));
  if (!won) return false;
  Log(Severity::kInfo, "this node is now the controller");
  lease_ = lease;
  return true;
}

ByName<Liveness> Controller::PingNodes(const ClusterMap& map) {
  std::vector<Future<absl::StatusOr<std::string>>> pings;
  pings.reserve(map.nodes.size());
  for (const auto& [name, node] : map.nodes)
    pings.push_back(peers_.Call(name, Method::kDescribe, "", {kPingTimeout}));
  ByName<Liveness> liveness;
  for (const auto& [name, node] : map.nodes) {
    const bool answered = pings[liveness.size()].Get().ok();
    // A node that this controller has never heard from is not taken to be up.
    const Clock::time_point now = Clock::now();
    Clock::time_point& since = silent_since_.try_emplace(name, now - kDownAfter).first->second;
    if (answered) since = now;
    liveness[name] = now - since < kDownAfter ? Liveness::kUp : Liveness::kDown;
    if (now - since >= kDownAfter + rebuild_after_) liveness[name] = Liveness::kLost;
  }
  return liveness;
}

void Controller::Step() {
  if (!HoldOffice().value_or(false)) {
    silent_since_.clear();
    return;
  }
  ClusterMap trial = *maps_.Current();
  const ByName<Liveness> liveness = PingNodes(trial);
  const auto decide = [&](ClusterMap& map) {
    return PlaceShards(liveness, map) ? absl::OkStatus() : Error(Fault::kConflict, "nothing to do");
  };
  if (!decide(trial).ok()) return;
  if (const absl::Status status = maps_.Update(decide);
      !status.ok() && FaultOf(status) != Fault::kConflict) {
    Log(Severity::kWarning, "cannot place shards: {}", MessageOf(status));
  }
}

}  // namespace ordex
