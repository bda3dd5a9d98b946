#pragma once

#include <functional>
#include <memory>

#include "base/future.h"
#include "base/http_message.h"
#include "base/status.h"
#include "base/tcp_server.h"

namespace ordex {

// One request on its way to an answer. The body stays on the wire until the handler asks for it,
// so a caller without a key cannot make the server hold one.
class HttpExchange {
 public:
  virtual ~HttpExchange() = default;

  [[nodiscard]] virtual HttpRequest& request() = 0;
  // Fills request().body. Call it at most once, before leaving the connection's thread.
  virtual Future<absl::Status> ReadBody(size_t max_bytes) = 0;
  // Counts `bytes` for this request, in place of its body, until the reply is sent. Fails with
  // kOverloaded if the server's large requests and replies would then take too much memory.
  [[nodiscard]] virtual absl::Status Hold(size_t bytes) = 0;
  // These two are safe on any thread.
  [[nodiscard]] virtual bool HasClientGone() const = 0;
  [[nodiscard]] virtual std::string ClientAddress() const = 0;
};

struct HttpHandler {
  // Starts on the connection's event loop, which it must not block, and may end on any thread.
  std::function<Future<HttpResponse>(HttpExchange&)> answer;
  // The answer to something that could not be read as a request.
  std::function<HttpResponse(const absl::Status&)> refuse;
};

// Serves HTTP/1.1. When the server stops, idle connections close and requests in flight finish.
[[nodiscard]] absl::StatusOr<std::unique_ptr<TcpServer>> StartHttpServer(const Address& address,
                                                                         TlsContext tls,
                                                                         HttpHandler handler);

}  // namespace ordex
