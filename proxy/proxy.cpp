#include "proxy/proxy.h"

#include "base/crypto.h"
#include "base/gzip.h"
#include "base/json_pretty.h"
#include "base/log.h"
#include "base/text.h"
#include "index/schema/definition.h"
#include "proxy/errors.h"

namespace ordex {
namespace {

absl::Status Authorize(const Caller& caller, Access access) {
  if (access == Access::kRead) return caller.CheckScope(Scope::kRead);
  if (access == Access::kWrite) return caller.CheckScope(Scope::kWrite);
  if (access == Access::kAdmin && !caller.is_admin())
    return Error(Fault::kForbidden, "this needs the admin key");
  return absl::OkStatus();
}

bool IsRest(std::string_view target) {
  return target.starts_with("/v1/") || target.starts_with("/healthz");
}

HttpResponse ErrorResponse(std::string_view target, const absl::Status& error) {
  if (FaultOf(error) == Fault::kInternal)
    Log(Severity::kError, "a request failed: {}", MessageOf(error));
  if (IsRest(target)) return ProblemResponse(error);
  // Elasticsearch's clients take a 404 to mean a missing document or index.
  return ElasticErrorResponse(
      FaultOf(error) == Fault::kNotFound ? Reclassify(error, Fault::kBadArgument) : error);
}

}  // namespace

Proxy::Proxy(const Services& services, std::string_view admin_key)
    : services_(services), admin_digest_(Sha256(admin_key)), routes_(AllRoutes()) {}

HttpHandler Proxy::handler() const {
  return {[this](HttpExchange& exchange) { return Answer(exchange); }, ProblemResponse};
}

Future<HttpResponse> Proxy::Answer(HttpExchange& exchange) const {
  const std::string& url = exchange.request().target;
  const absl::StatusOr<Target> target = ParseTarget(url);
  absl::StatusOr<HttpResponse> reply = HttpResponse();
  if (target.ok()) {
    reply = co_await Dispatch(exchange, *target);
  } else {
    reply = target.status();
  }
  HttpResponse response = reply.ok() ? *std::move(reply) : ErrorResponse(url, reply.status());
  if (!IsRest(url)) response.headers.emplace_back("X-Elastic-Product", "Elasticsearch");
  if (!target.ok()) co_return response;
  if (response.status == 405)
    response.headers.emplace_back("Allow", routes_.AllowedMethods(*target));
  if (const std::string* pretty = target->Find("pretty"); pretty != nullptr && *pretty != "false") {
    if (response.body.size() > kMaxBytesOnEventLoop) co_await ResumeOn(services_.workers);
    response.body = IndentJson(response.body);
  }
  co_return response;
}

Reply Proxy::Dispatch(HttpExchange& exchange, const Target& target) const {
  const HttpRequest& request = exchange.request();
  const absl::StatusOr<RouteTable::Match> match = routes_.Find(request.method, target);
  const bool is_open = match.ok() && match->route->access == Access::kOpen;
  // The caller points into this version of the map.
  const std::shared_ptr<const ClusterMap> key_map = services_.maps.Current();
  const absl::StatusOr<Caller> identified =
      is_open ? Caller::Anonymous()
              : Caller::Authenticate(request.Header("Authorization"), *key_map, admin_digest_);
  if (!identified.ok() && key_map->version == 0 && !request.Header("Authorization").empty())
    co_return NoMapYet();
  CO_ASSIGN_OR_RETURN(const Caller caller, identified);
  CO_RETURN_IF_ERROR(match.status());
  const Route& route = *match->route;
  CO_RETURN_IF_ERROR(Authorize(caller, route.access));
  CO_RETURN_IF_ERROR(co_await ReadBody(exchange, route.max_body_bytes));
  CO_RETURN_IF_ERROR(RouteTable::CheckParameters(route, target));
  if (request.body.size() > kMaxBytesOnEventLoop) co_await ResumeOn(services_.workers);

  if (route.access == Access::kRead) {
    const std::string_view index =
        route.pattern.starts_with("/v1/") ? kOrdersIndex : match->path[0];
    CO_RETURN_IF_ERROR(co_await LookForIndex(services_, index));
  }
  for (int plan = 1;; ++plan) {
    if (plan > 1) co_await PauseBeforePlan(services_, plan);
    const std::shared_ptr<const ClusterMap> map = services_.maps.Current();
    if (map->hot_slots.empty() &&
        (route.access == Access::kRead || route.access == Access::kWrite)) {
      co_return map->version == 0
          ? NoMapYet()
          : Error(Fault::kUnavailable,
                  "there is no hot cluster yet; add one with `ordex admin cluster add`");
    }
    if (plan > 1)
      CO_RETURN_IF_ERROR(
          Caller::Authenticate(request.Header("Authorization"), *map, admin_digest_).status());
    const Call call{services_, *map, caller, request, target, match->path};
    absl::StatusOr<HttpResponse> reply = co_await route.handler(call);
    if (reply.ok() || FaultOf(reply.status()) != Fault::kStaleMap || plan == kMaxPlans)
      co_return reply;
  }
}

Future<absl::Status> Proxy::ReadBody(HttpExchange& exchange, size_t max_bytes) const {
  CO_RETURN_IF_ERROR(co_await exchange.ReadBody(max_bytes));
  std::string& body = exchange.request().body;
  const std::string_view encoding = exchange.request().Header("Content-Encoding");
  if (encoding.empty() || body.empty() || EqualsIgnoringCase(encoding, "identity"))
    co_return absl::OkStatus();
  if (!EqualsIgnoringCase(encoding, "gzip") && !EqualsIgnoringCase(encoding, "deflate")) {
    co_return BadArgument("the Content-Encoding {} is not supported; use gzip", Quoted(encoding));
  }
  // A small body can unpack to a thousand times its size.
  if (body.size() * 1000 > kMaxBytesOnEventLoop) co_await ResumeOn(services_.workers);
  CO_ASSIGN_OR_RETURN(body, Gunzip(body, max_bytes));
  co_return absl::OkStatus();
}

}  // namespace ordex
