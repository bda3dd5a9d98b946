#include "cli/api_client.h"

#include <cstdlib>

#include "base/text.h"
#include "cli/commands.h"

namespace ordex {
namespace {

// An erasure answers only when every shard has rewritten its files.
constexpr std::chrono::hours kPatience(2);

}  // namespace

std::string Environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one.
  return std::string(Trim(value != nullptr ? value : ""));
}

absl::StatusOr<std::unique_ptr<ApiClient>> ApiClient::FromEnvironment() {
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
  return std::unique_ptr<ApiClient>(new ApiClient(server->address, std::move(tls), std::move(key)));
}

Future<absl::StatusOr<std::string>> ApiClient::Call(std::string method, std::string target,
                                                    std::string body) {
  HttpRequest request;
  request.method = std::move(method);
  request.target = std::move(target);
  request.body = std::move(body);
  request.headers.emplace_back("Authorization", "Bearer " + key_);
  request.headers.emplace_back("Content-Type", "application/json");
  auto sent = http_.Send(std::move(request), kPatience);
  CO_ASSIGN_OR_RETURN(HttpResponse response, co_await sent);
  if (response.status / 100 == 2) co_return std::move(response.body);
  JsonDocument json;
  const absl::StatusOr<const Json*> problem = json.ParseObject(response.body);
  const std::string_view detail = problem.ok() ? (**problem)["detail"].text : "";
  co_return BadArgument("{} (HTTP {})", detail.empty() ? "the server refused" : detail,
                        response.status);
}

absl::Status CallAndPrint(std::string method, std::string target, std::string body, bool json,
                          const std::function<void(const Json&)>& print) {
  ASSIGN_OR_RETURN(const auto client, ApiClient::FromEnvironment());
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
