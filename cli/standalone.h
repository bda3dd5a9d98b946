#pragma once

#include <memory>
#include <string>

#include "base/network.h"
#include "node/node_options.h"
#include "proxy/monitor/monitor_options.h"

namespace ordex {

class MapStore;
class ShardClient;

// A proxy and a node in one process, joined by direct calls, with the map kept beside the orders.
class Standalone {
 public:
  struct Options {
    std::string data;
    Address listen;
    std::string admin_key;    // If empty, the one in the data folder, which is made if need be.
    uint32_t hot_shards = 4;  // For a new data folder.
    NodeOptions node;
    TlsContext tls;
    bool runs_migrations = true;  // If not, the caller steps a runner of its own.
    MonitorOptions monitor;
  };

  [[nodiscard]] static absl::StatusOr<std::unique_ptr<Standalone>> Start(const Options& options);
  // Finishes the requests in flight.
  ~Standalone();

  [[nodiscard]] const Address& address() const;
  [[nodiscard]] MapStore& maps() const;
  [[nodiscard]] ShardClient& shards() const;

  // Stops serving, and flushes so that the next start has no log to replay.
  [[nodiscard]] absl::Status Stop();

 private:
  struct Parts;
  explicit Standalone(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

}  // namespace ordex
