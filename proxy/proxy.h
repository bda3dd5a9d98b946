#pragma once

#include <string>
#include <string_view>

#include "base/http_server.h"
#include "proxy/route_table.h"

namespace ordex {

// The way of every HTTP request: find its route, check its key, read its body, run its handler,
// and put any failure in the shape of its API.
class Proxy {
 public:
  Proxy(const Services& services, std::string_view admin_key);

  // Requires: the proxy outlives the server that gets this.
  [[nodiscard]] HttpHandler handler() const;

 private:
  Future<HttpResponse> Answer(HttpExchange& exchange) const;
  Reply Dispatch(HttpExchange& exchange, const Target& target) const;
  Future<absl::Status> ReadBody(HttpExchange& exchange, size_t max_bytes) const;

  Services services_;
  std::string admin_digest_;
  RouteTable routes_;
};

}  // namespace ordex
