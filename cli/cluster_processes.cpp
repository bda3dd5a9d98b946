#include "cli/cluster_processes.h"

#include "base/log.h"
#include "cluster/etcd/etcd_map_store.h"
#include "cluster/remote_shards.h"
#include "migration/mover.h"
#include "node/controller.h"
#include "node/data_folder.h"
#include "node/membership.h"
#include "node/node_service.h"
#include "node/role_keeper.h"
#include "proxy/proxy.h"

namespace ordex {

using namespace std::chrono_literals;

// In both, each part is stopped before those above it.
struct ProxyProcess::Parts {
  Parts(DataFolder opened, const ClusterOptions& options, const std::string& admin_key)
      : folder(std::move(opened)),
        etcd(options.etcd, options.etcd_tls),
        shards(maps, {options.secret, "proxy@" + options.listen.ToString(), options.node_tls}),
        proxy({maps, shards, folder.storage(),
               std::bind_front(EstimateMigration, std::ref(maps), std::ref(shards)), options.data,
               options.listen.ToString(), options.monitor, true},
              admin_key) {}

  DataFolder folder;
  EtcdClient etcd;
  EtcdMapStore maps{etcd};
  RemoteShards shards;
  Mover mover{maps, shards};
  Proxy proxy;
  std::unique_ptr<TcpServer> server;
};

ProxyProcess::ProxyProcess(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

ProxyProcess::~ProxyProcess() = default;

absl::StatusOr<std::unique_ptr<ProxyProcess>> ProxyProcess::Start(const ClusterOptions& options,
                                                                  const std::string& admin_key) {
  ASSIGN_OR_RETURN(DataFolder folder, DataFolder::Open(options.data, "proxy"));
  auto parts = std::make_unique<Parts>(std::move(folder), options, admin_key);
  RETURN_IF_ERROR(parts->proxy.Start());
  ASSIGN_OR_RETURN(parts->server,
                   StartHttpServer(options.listen, options.listen_tls, parts->proxy.handler()));
  return std::unique_ptr<ProxyProcess>(new ProxyProcess(std::move(parts)));
}

const Address& ProxyProcess::address() const { return parts_->server->address(); }

struct NodeProcess::Parts {
  Parts(DataFolder opened, Membership member, const ClusterOptions& options, Options given)
      : own(std::move(given)),
        folder(std::move(opened)),
        membership(std::move(member)),
        etcd(options.etcd, options.etcd_tls),
        node(Node::Mode::kInCluster, options.data, folder.storage(), maps, options.storage),
        peers({options.secret, own.name, options.node_tls}),
        service(node, maps, membership.self().folder_id,
                std::chrono::milliseconds(options.monitor.slow_query_millis)),
        controller(etcd, maps, peers, own.name, own.rebuild_after) {}

  void KeepRoles() {
    if (is_registered) return keeper->Step();
    if (!refusal.ok()) return;
    const absl::Status status = membership.Register(maps);
    is_registered = status.ok();
    if (is_registered) {
      Log(Severity::kInfo, "registered as {} in the cluster {}{}", own.name, own.cluster,
          maps.Current()->clusters.contains(own.cluster)
              ? ""
              : ", which `ordex admin cluster add` has not defined yet");
    }
    if (status.ok() || FaultOf(status) != Fault::kBadArgument) return;
    refusal = status;
    own.on_refusal();
  }

  Options own;
  DataFolder folder;
  Membership membership;
  EtcdClient etcd;
  EtcdMapStore maps{etcd};
  Node node;
  RpcClient peers;
  NodeService service;
  Controller controller;
  FenceGuard fence_guard{maps};
  std::atomic<bool> is_registered = false;
  absl::Status refusal;
  std::unique_ptr<TcpServer> server;
  std::optional<RoleKeeper> keeper;
  std::optional<RepeatingTask> keeping;
  std::optional<RepeatingTask> controlling;
};

NodeProcess::NodeProcess(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

NodeProcess::~NodeProcess() = default;

absl::StatusOr<std::unique_ptr<NodeProcess>> NodeProcess::Start(const ClusterOptions& options,
                                                                Options own) {
  ASSIGN_OR_RETURN(DataFolder folder, DataFolder::Open(options.data, "node"));
  ASSIGN_OR_RETURN(Membership membership,
                   Membership::Open(folder.storage(), own.name, own.cluster, options.zone));
  auto owned =
      std::make_unique<Parts>(std::move(folder), std::move(membership), options, std::move(own));
  Parts& parts = *owned;
  ASSIGN_OR_RETURN(
      parts.server,
      StartRpcServer(options.listen, {options.secret, parts.own.name, options.listen_tls},
                     [&parts](const RpcCall& call) { return parts.service.Handle(call); }));
  parts.keeper.emplace(parts.node, parts.maps, parts.peers, parts.membership.self(),
                       parts.own.cluster);
  parts.keeping.emplace("ordex-roles", 40ms, [&parts] { parts.KeepRoles(); });
  parts.controlling.emplace("ordex-control", 300ms, [&parts] {
    parts.service.DropOldReaders();
    if (parts.is_registered) parts.controller.Step();
  });
  return std::unique_ptr<NodeProcess>(new NodeProcess(std::move(owned)));
}

absl::Status NodeProcess::Stop() {
  parts_->controlling.reset();
  parts_->keeping.reset();
  parts_->keeper.reset();
  parts_->server.reset();
  RETURN_IF_ERROR(parts_->refusal);
  return parts_->node.FlushAll();
}

}  // namespace ordex
