#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/http_client.h"
#include "base/json.h"
#include "base/json_writer.h"
#include "cli/commands.h"

namespace ordex {

// Calls the server at ORDEX_URL with the key in ORDEX_ADMIN_KEY. For https it trusts the
// authorities in the file ORDEX_CA, or else the system's.
class ApiClient {
 public:
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<ApiClient>> FromEnvironment();

  // The body of a successful reply. Any other becomes an error with the server's words.
  Future<absl::StatusOr<std::string>> Call(std::string method, std::string target,
                                           std::string body = {});

 private:
  ApiClient(Address address, TlsContext tls, std::string key)
      : http_(loop_, std::move(address), std::move(tls)), key_(std::move(key)) {}

  EventLoop loop_{"ordex-client"};
  HttpClient http_;
  std::string key_;
};

// Makes one call, and prints its reply: as it is with `json`, and otherwise through `print`.
[[nodiscard]] absl::Status CallAndPrint(std::string method, std::string target, std::string body,
                                        bool json, const std::function<void(const Json&)>& print);

inline void WriteOptions(const BodyOptions& options, JsonWriter& out) {
  for (const auto& [name, value] : options) {
    if (value) out.Key(name).String(*value);
  }
}

}  // namespace ordex
