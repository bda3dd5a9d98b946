#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/http_client.h"
#include "base/json_writer.h"
#include "proxy/monitor/alert_rules.h"

namespace ordex {

// Its members, without braces.
void WriteAlert(const Alert& alert, JsonWriter& out);

// Tells one URL of each alert that starts or ends. The URL may be a secret, so no error has its
// path.
class Webhook {
 public:
  // `sender` says which proxy this is.
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<Webhook>> Open(EventLoop& loop,
                                                                     std::string_view url,
                                                                     std::string sender);

  // Posts what has changed since the last call that succeeded, if anything has. Blocks.
  [[nodiscard]] absl::Status Report(std::span<const Alert> firing);

 private:
  Webhook(EventLoop& loop, Address address, TlsContext tls, std::string target, std::string sender)
      : http_(loop, std::move(address), std::move(tls)),
        target_(std::move(target)),
        sender_(std::move(sender)) {}

  HttpClient http_;
  const std::string target_;
  const std::string sender_;
  std::vector<Alert> reported_;
};

}  // namespace ordex
