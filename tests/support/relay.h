#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>

#include "base/tcp_server.h"

namespace ordex {

// Passes connections on to `target`, on loopback. Cutting it silently drops their bytes, as a
// broken network does; a connection that has lost any is closed when the cut is healed.
class Relay {
 public:
  explicit Relay(Address target);

  [[nodiscard]] const Address& address() const { return server_->address(); }

  // Cuts the connections whose first bytes contain `greeting`, which is all of them if it is empty.
  // An RPC connection starts with the caller's name.
  void Cut(std::string greeting = "");
  void Heal();

  // Every byte that has passed, if Record() was called.
  void Record() { is_recording_ = true; }
  [[nodiscard]] std::string recorded() const;

 private:
  class Pipe;

  Address target_;
  std::atomic<bool> is_recording_ = false;
  mutable std::mutex mutex_;  // Guards `cut_` and `recorded_`.
  std::optional<std::string> cut_;
  std::string recorded_;
  std::unique_ptr<TcpServer> server_;
};

// A loopback port that nothing listens on, below the range that outgoing connections use.
[[nodiscard]] Address FreeAddress();

}  // namespace ordex
