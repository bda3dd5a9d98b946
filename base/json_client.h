#pragma once

#include <string>

#include "base/http_client.h"

namespace ordex {

// Calls the JSON API of ordex or of Elasticsearch, one request at a time.
class JsonClient {
 public:
  // `authorization` is the header's value, and may be empty.
  JsonClient(Address address, TlsContext tls, std::string authorization)
      : http_(loop_, std::move(address), std::move(tls)),
        authorization_(std::move(authorization)) {}

  // The body of a successful reply. Any other becomes an error with the server's words: kNotFound,
  // kUnauthenticated, kForbidden, kUnavailable if it may pass, or else kBadArgument.
  Future<absl::StatusOr<std::string>> Call(std::string method, std::string target,
                                           std::string body = {});
  // The same for a request that is safe to repeat, which it does for about a minute. Blocks.
  [[nodiscard]] absl::StatusOr<std::string> Insist(const std::string& method,
                                                   const std::string& target,
                                                   const std::string& body = {});

 private:
  EventLoop loop_{"ordex-client"};
  HttpClient http_;
  std::string authorization_;
  bool has_answered_ = false;
};

}  // namespace ordex
