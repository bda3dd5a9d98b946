#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/network.h"
#include "node/node_options.h"
#include "proxy/monitor/monitor_options.h"

// Wires up the two kinds of process in a cluster. Both start whether or not etcd is there yet.
namespace ordex {

struct ClusterOptions {
  std::string data;
  Address listen;
  TlsContext listen_tls;
  std::vector<ServerUrl> etcd;
  TlsContext etcd_tls;
  TlsContext node_tls;  // For calls to nodes.
  std::string secret;
  std::string zone;
  NodeOptions storage;
  MonitorOptions monitor;
};

class ProxyProcess {
 public:
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<ProxyProcess>> Start(
      const ClusterOptions& options, const std::string& admin_key);
  // Finishes the requests in flight.
  ~ProxyProcess();

  [[nodiscard]] const Address& address() const;

 private:
  struct Parts;
  explicit ProxyProcess(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

class NodeProcess {
 public:
  struct Options {
    std::string name;  // The address at which the others reach it.
    std::string cluster;
    std::chrono::milliseconds rebuild_after;
    // Called, on another thread, if it turns out that the node cannot join. Stop() says why.
    std::function<void()> on_refusal;
  };

  [[nodiscard]] static absl::StatusOr<std::unique_ptr<NodeProcess>> Start(
      const ClusterOptions& options, Options own);
  ~NodeProcess();

  // Stops serving, and flushes.
  [[nodiscard]] absl::Status Stop();

 private:
  struct Parts;
  explicit NodeProcess(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

}  // namespace ordex
