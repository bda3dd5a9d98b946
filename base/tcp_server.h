#pragma once

#include <functional>
#include <memory>

#include "base/network.h"

namespace ordex {

// What a protocol does with one connection. Every call comes on the connection's loop.
class Session {
 public:
  virtual ~Session() = default;

  // Until the connection is over.
  virtual Future<Done> Serve() = 0;
  // Asks it to end once the work in flight is done.
  virtual void FinishUp() = 0;
};

// Accepts connections and shares them out over one event loop for each core.
class TcpServer {
 public:
  using SessionMaker = std::function<std::unique_ptr<Session>(std::shared_ptr<Socket>)>;

  // With `tls`, sessions get their sockets after the handshake.
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<TcpServer>> Start(const Address& address,
                                                                        TlsContext tls,
                                                                        SessionMaker make_session);
  // Stops accepting, and waits for the sessions to finish up. After 20 s it closes their sockets.
  ~TcpServer();

  [[nodiscard]] const Address& address() const;

 private:
  struct State;
  explicit TcpServer(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace ordex
