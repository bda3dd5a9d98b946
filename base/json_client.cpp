#include "base/json_client.h"

#include <thread>

#include "base/json.h"
#include "base/log.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;

// An erasure answers only when every shard has rewritten its files.
constexpr auto kPatience = 2h;

Fault FaultOfStatus(int status) {
  if (status == 401) return Fault::kUnauthenticated;
  if (status == 403) return Fault::kForbidden;
  if (status == 404) return Fault::kNotFound;
  return status == 429 || status >= 500 ? Fault::kUnavailable : Fault::kBadArgument;
}

}  // namespace

Future<absl::StatusOr<std::string>> JsonClient::Call(std::string method, std::string target,
                                                     std::string body) {
  HttpRequest request;
  request.method = std::move(method);
  request.target = std::move(target);
  request.body = std::move(body);
  if (!authorization_.empty()) request.headers.emplace_back("Authorization", authorization_);
  request.headers.emplace_back("Content-Type", "application/json");
  auto sent = http_.Send(std::move(request), kPatience);
  CO_ASSIGN_OR_RETURN(HttpResponse response, co_await sent);
  has_answered_ = true;
  if (response.status / 100 == 2) co_return std::move(response.body);
  JsonDocument json;
  const absl::StatusOr<const Json*> problem = json.ParseObject(response.body);
  std::string_view detail = problem.ok() ? (**problem)["detail"].text : "";
  if (problem.ok() && detail.empty()) detail = (**problem)["error"]["reason"].text;
  co_return Error(FaultOfStatus(response.status), "{} (HTTP {})",
                  detail.empty() ? "the server refused" : detail, response.status);
}

absl::StatusOr<std::string> JsonClient::Insist(const std::string& method, const std::string& target,
                                               const std::string& body) {
  for (auto pause = 100ms;; pause *= 2) {
    absl::StatusOr<std::string> reply = Call(method, target, body).Get();
    // A server that has never answered is more likely to be misnamed than busy.
    if (reply.ok() || !has_answered_ || pause > 30s ||
        (FaultOf(reply.status()) != Fault::kUnavailable &&
         FaultOf(reply.status()) != Fault::kUnknownOutcome))
      return reply;
    Log(Severity::kWarning, "trying again: {}", MessageOf(reply.status()));
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace ordex
