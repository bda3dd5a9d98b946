#pragma once

#include <string>

#include "tests/support/api.h"

namespace ordex {

// The server's /openapi.json, as a judge of its requests and replies.
class OpenApi {
 public:
  explicit OpenApi(Api& server) : document_(server.Get("/openapi.json")) {}

  [[nodiscard]] const Json& paths() const { return document_["paths"]; }
  // For a route's pattern, with {} for each placeholder. A JSON null if it is not described.
  [[nodiscard]] const Json& Operation(std::string_view method, std::string_view pattern) const;
  [[nodiscard]] const Json& Resolve(const Json& json) const;

  // These give the first way in which it differs from the description, or nothing.
  [[nodiscard]] std::string CheckRequest(const Json& operation, const std::string& body) const;
  [[nodiscard]] std::string CheckReply(const Json& operation, const Answer& answer) const;

 private:
  [[nodiscard]] std::string CheckBody(const Json& content, const std::string& body) const;
  [[nodiscard]] std::string Check(const Json& schema, const Json& value) const;

  Answer document_;
};

}  // namespace ordex
