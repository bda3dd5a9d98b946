#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "cluster/rpc/frame_stream.h"

namespace ordex {

class MapStore;

// Calls nodes, over one connection to each that all calls share. Has a thread of its own, and is
// thread-safe. A connection on which calls wait is pinged, and given up after 2.5 s of silence.
class RpcClient {
 public:
  struct Options {
    std::chrono::milliseconds timeout;
    // Asked on the client's thread a few times a second. True ends the call as a timeout does.
    std::function<bool()> gives_up;
  };

  explicit RpcClient(PeerIdentity identity) : identity_(std::move(identity)) {}
  // Fails the calls that are pending.
  ~RpcClient();

  // Never repeats a call. If the node did not answer, it fails with kNotReady where the request
  // was never sent, and otherwise with kUnknownOutcome; the node is then told to stop work on it.
  Future<absl::StatusOr<std::string>> Call(std::string node, Method method, std::string payload,
                                           Options options);

  // Leaves this process and `node` with the newer of their maps, if it can be reached.
  Future<Done> ExchangeMaps(std::string node, MapStore& maps);

  [[nodiscard]] EventLoop& loop() { return loop_; }

 private:
  class Connection;

  const PeerIdentity identity_;
  std::map<std::string, std::shared_ptr<Connection>>
      connections_;  // Only the loop touches these two.
  bool is_closed_ = false;
  EventLoop loop_{"ordex-rpc"};
};

}  // namespace ordex
