#pragma once

#include <chrono>
#include <map>

#include "cluster/etcd/etcd_client.h"
#include "cluster/map_store.h"
#include "cluster/placement.h"
#include "cluster/rpc/rpc_client.h"

namespace ordex {

// Decides where copies should be. Every node has one, and the one that holds a lease in etcd acts.
// It never touches who is in sync, so two that overlap could only waste work.
class Controller {
 public:
  // A node that is silent for `rebuild_after` has its copies rebuilt elsewhere.
  Controller(EtcdClient& etcd, MapStore& maps, RpcClient& peers, std::string name,
             std::chrono::milliseconds rebuild_after)
      : etcd_(etcd),
        maps_(maps),
        peers_(peers),
        name_(std::move(name)),
        rebuild_after_(rebuild_after) {}

  // One round, which blocks. Call it a few times a second, from one thread.
  void Step();

 private:
  using Clock = std::chrono::steady_clock;

  absl::StatusOr<bool> HoldOffice();
  ByName<Liveness> PingNodes(const ClusterMap& map);

  EtcdClient& etcd_;
  MapStore& maps_;
  RpcClient& peers_;
  const std::string name_;
  const std::chrono::milliseconds rebuild_after_;
  int64_t lease_ = 0;
  ByName<Clock::time_point> silent_since_;
};

}  // namespace ordex
