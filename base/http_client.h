#pragma once

#include <chrono>
#include <memory>

#include "base/http_message.h"
#include "base/network.h"

namespace ordex {

class HttpReader;

// Sends requests to one server, one at a time, over a connection that it keeps open. It never
// repeats a request: a failure before sending is kUnavailable, and one after is kUnknownOutcome.
class HttpClient {
 public:
  HttpClient(EventLoop& loop, Address address, TlsContext tls = nullptr);
  // Requires: no request is pending.
  ~HttpClient();

  // Callable from any thread. Gives up when the server is silent for `patience`. An endless
  // response can be cut short: it ends once `is_enough` says so of the body so far.
  Future<absl::StatusOr<HttpResponse>> Send(HttpRequest request, std::chrono::milliseconds patience,
                                            BodyTest is_enough = nullptr);

 private:
  Future<absl::StatusOr<HttpResponse>> Exchange(const HttpRequest& request,
                                                std::chrono::milliseconds patience,
                                                BodyTest is_enough);

  EventLoop& loop_;
  Address address_;
  TlsContext tls_;
  std::unique_ptr<Socket> socket_;
  std::unique_ptr<HttpReader> reader_;
  std::chrono::steady_clock::time_point reusable_until_;
};

}  // namespace ordex
