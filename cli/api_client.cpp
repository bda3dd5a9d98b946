#include "cli/api_client.h"

#include <cstdlib>

#include "base/text.h"
#include "cli/commands.h"

namespace ordex {

std::string Environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one.
  return std::string(Trim(value != nullptr ? value : ""));
}

absl::StatusOr<std::unique_ptr<JsonClient>> ClientFromEnvironment() {
  const std::string url = Environment("ORDEX_URL");
  const absl::StatusOr<ServerUrl> server =
      ParseServerUrl(url.empty() ? "http://127.0.0.1:9200" : url);
  RETURN_IF_ERROR(AboutField("ORDEX_URL", server.status()));
  std::string key = Environment("ORDEX_ADMIN_KEY");
  if (key.empty() || Printable(key) != key) {
    return BadArgument(
        "set ORDEX_ADMIN_KEY to a key; `ordex serve` keeps the admin key in admin.key in its data "
        "folder");
  }
  TlsContext tls;
  if (server->is_https) {
    ASSIGN_OR_RETURN(tls, LoadClientTls({.authorities = Environment("ORDEX_CA")}));
  }
  return std::make_unique<JsonClient>(server->address, std::move(tls), "Bearer " + key);
}

absl::Status CallAndPrint(std::string method, std::string target, std::string body, bool json,
                          const std::function<void(const Json&)>& print) {
  ASSIGN_OR_RETURN(const auto client, ClientFromEnvironment());
  ASSIGN_OR_RETURN(const std::string reply,
                   client->Call(std::move(method), std::move(target), std::move(body)).Get());
  if (json) {
    fmt::print("{}\n", reply);
    return absl::OkStatus();
  }
  JsonDocument document;
  ASSIGN_OR_RETURN(const Json* parsed, document.ParseObject(reply));
  print(*parsed);
  return absl::OkStatus();
}

}  // namespace ordex
