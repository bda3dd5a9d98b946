#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "base/tcp_server.h"
#include "cluster/rpc/frame_stream.h"

namespace ordex {

struct RpcCall {
  Method method;
  std::string payload;
  // Set when the caller cancels, passes its deadline or goes away.
  std::shared_ptr<const std::atomic<bool>> abandoned;
};

// Starts on the connection's loop, and may end on any thread. The call outlives the Future.
using RpcHandler = std::function<Future<absl::StatusOr<std::string>>(const RpcCall&)>;

// Serves the peers that know the secret. A connection's calls run side by side; past a limit on
// how many, and on their bytes, more are refused with kOverloaded.
[[nodiscard]] absl::StatusOr<std::unique_ptr<TcpServer>> StartRpcServer(const Address& address,
                                                                        PeerIdentity identity,
                                                                        RpcHandler handler);

}  // namespace ordex
