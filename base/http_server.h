#pragma once

#include <functional>
#include <memory>

#include "base/future.h"
#include "base/http_message.h"
#include "base/status.h"
#include "base/url.h"

namespace ordex {

// One request on its way to an answer. The body stays on the wire until the handler asks for it,
// so a caller without a key cannot make the server hold one.
class HttpExchange {
 public:
  virtual ~HttpExchange() = default;

  [[nodiscard]] virtual HttpRequest& request() = 0;
  // Fills request().body. Call it at most once, before leaving the connection's thread.
  virtual Future<absl::Status> ReadBody(size_t max_bytes) = 0;
};

struct HttpHandler {
  // Starts on the connection's event loop, which it must not block, and may end on any thread.
  std::function<Future<HttpResponse>(HttpExchange&)> answer;
  // The answer to something that could not be read as a request.
  std::function<HttpResponse(const absl::Status&)> refuse;
};

// Serves HTTP/1.1 with one event loop for each core.
class HttpServer {
 public:
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const Address& address,
                                                                         HttpHandler handler);
  // Stops accepting, closes idle connections, and waits for the requests in flight.
  ~HttpServer();

  [[nodiscard]] const Address& address() const;

 private:
  struct State;
  explicit HttpServer(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace ordex
