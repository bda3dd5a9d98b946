#include "proxy/proxy.h"

#include "base/crypto.h"
#include "base/gzip.h"
#include "base/hash.h"
#include "base/json_pretty.h"
#include "base/log.h"
#include "base/text.h"
#include "cluster/map_edits.h"
#include "index/schema/definition.h"
#include "proxy/audit_log.h"
#include "proxy/elastic/reply_filter.h"
#include "proxy/errors.h"

namespace ordex {
namespace {

absl::Status Authorize(const Caller& caller, Access access) {
  if (access == Access::kRead) return caller.CheckScope(Scope::kRead);
  if (access == Access::kWrite) return caller.CheckScope(Scope::kWrite);
  if (access == Access::kMetrics) return caller.CheckScope(Scope::kMetrics);
  if (access == Access::kAdmin && !caller.is_admin())
    return Error(Fault::kForbidden, "this needs the admin key");
  return absl::OkStatus();
}

HttpResponse ErrorResponse(std::string_view target, const absl::Status& error) {
  if (IsRest(target)) return ProblemResponse(error);
  // Elasticsearch's clients take a 404 to mean a missing document or index.
  return ElasticErrorResponse(
      FaultOf(error) == Fault::kNotFound ? Reclassify(error, Fault::kBadArgument) : error);
}

// Whether the route leaves orders and indexes alone, or is the restore's own.
bool MayRunDuringRestore(const Route& route) {
  if (route.access == Access::kRead || route.access == Access::kWrite) return false;
  constexpr std::array kHarmless = {"/v1/admin/restores", "/v1/admin/keys", "/v1/admin/nodes",
                                    "/v1/admin/zones", "/v1/admin/check"};
  return route.methods == "GET" || std::ranges::any_of(kHarmless, [&](const char* path) {
           return route.pattern.starts_with(path);
         });
}

// The merchant that the request is about, if that is plain to see, or else the key.
Tenant TenantOf(const Caller& caller, const RouteTable::Match& match, const Target& target) {
  std::string_view name = caller.is_admin() ? std::string_view() : caller.key()->id;
  if (caller.merchants() && caller.merchants()->size() == 1) name = caller.merchants()->front();
  const std::string* routing = target.Find("routing");
  const std::string_view named =
      match.route->pattern.starts_with("/v1/merchants/")
          ? match.path[0]
          : std::string_view(routing != nullptr ? *routing : std::string_view());
  if (!named.empty() && caller.Reaches(named)) name = named;
  return {static_cast<uint32_t>(StableHash(name)),
          caller.is_admin() ? Priority::kHigh : caller.key()->quota.priority};
}

// Keeps the request's place for as long as its reply is being sent, and ends that with its key.
class TicketedStream final : public BodyStream {
 public:
  TicketedStream(std::shared_ptr<BodyStream> stream, std::unique_ptr<Admission::Ticket> ticket,
                 std::function<absl::Status()> check_key)
      : ticket_(std::move(ticket)), stream_(std::move(stream)), check_key_(std::move(check_key)) {
    ticket_->LiftDeadline();
  }

  Future<absl::StatusOr<std::string>> Next() override {
    const absl::Status key = check_key_();
    return key.ok() ? stream_->Next() : Future<absl::StatusOr<std::string>>::Ready(key);
  }

 private:
  std::unique_ptr<Admission::Ticket> ticket_;
  std::shared_ptr<BodyStream> stream_;
  std::function<absl::Status()> check_key_;
};

Future<absl::Status> ReadBody(HttpExchange& exchange, size_t max_bytes, Executor& workers) {
  CO_RETURN_IF_ERROR(co_await exchange.ReadBody(max_bytes));
  std::string& body = exchange.request().body;
  const std::string_view encoding = exchange.request().Header("Content-Encoding");
  if (encoding.empty() || body.empty() || EqualsIgnoringCase(encoding, "identity"))
    co_return absl::OkStatus();
  if (!EqualsIgnoringCase(encoding, "gzip") && !EqualsIgnoringCase(encoding, "deflate")) {
    co_return BadArgument("the Content-Encoding {} is not supported; use gzip", Quoted(encoding));
  }
  // A small body can unpack to a thousand times its size.
  if (body.size() * 1000 > kMaxBytesOnEventLoop) co_await ResumeOn(workers);
  CO_ASSIGN_OR_RETURN(body, Gunzip(body, max_bytes));
  co_return exchange.Hold(body.size());
}

}  // namespace

Proxy::Proxy(Parts parts, std::string_view admin_key)
    : parts_(std::move(parts)),
      admin_digest_(Sha256(admin_key)),
      routes_(AllRoutes()),
      services_(ServicesFor({})) {}

Services Proxy::ServicesFor(Tenant tenant) {
  return {parts_.maps, parts_.shards,    workers_.QueueOf(tenant), timers_,
          buffer_,     spool_,           parts_.estimate,          recent_,
          monitor_,    parts_.is_cluster};
}

absl::Status Proxy::Start() {
  RETURN_IF_ERROR(spool_.Start(services_));
  return monitor_.Start(services_);
}

HttpHandler Proxy::handler() {
  return {[this](HttpExchange& exchange) { return Answer(exchange); }, ProblemResponse};
}

Future<HttpResponse> Proxy::Answer(HttpExchange& exchange) {
  Monitor::Request noted{NewRequestId(), std::chrono::steady_clock::now()};
  const std::string& url = exchange.request().target;
  const absl::StatusOr<Target> target = ParseTarget(url);
  absl::StatusOr<HttpResponse> reply = HttpResponse();
  if (target.ok()) {
    reply = co_await Admit(exchange, *target, noted);
  } else {
    reply = target.status();
  }
  const bool has_succeeded = reply.ok();
  const absl::Status failure = reply.status();
  HttpResponse response = has_succeeded ? *std::move(reply) : ErrorResponse(url, failure);
  monitor_.Record(noted, exchange.request(), target.ok() ? &*target : nullptr, response.status,
                  failure);
  response.headers.emplace_back("X-Request-Id", FormatRequestId(noted.id));
  if (!IsRest(url)) response.headers.emplace_back("X-Elastic-Product", "Elasticsearch");
  if (!target.ok()) co_return response;
  if (response.status == 405)
    response.headers.emplace_back("Allow", routes_.AllowedMethods(*target));
  const std::string* paths = has_succeeded ? target->Find("filter_path") : nullptr;
  const std::string* pretty = target->Find("pretty");
  if ((paths == nullptr && pretty == nullptr) ||
      response.Header("Content-Type").find("json") == std::string_view::npos)
    co_return response;
  if (response.body.size() > kMaxBytesOnEventLoop / 16) co_await ResumeOn(services_.workers);
  if (paths != nullptr) response.body = FilterReply(std::move(response.body), *paths);
  if (pretty != nullptr && *pretty != "false") response.body = IndentJson(response.body);
  co_return response;
}

Reply Proxy::Admit(HttpExchange& exchange, const Target& target, Monitor::Request& noted) {
  const HttpRequest& request = exchange.request();
  const absl::StatusOr<RouteTable::Match> match = routes_.Find(request.method, target);
  if (match.ok()) {
    noted.route = match->route;
    noted.route_number = match->number;
  }
  const bool is_open = match.ok() && match->route->access == Access::kOpen;
  // The caller points into this version of the map.
  const std::shared_ptr<const ClusterMap> key_map = services_.maps.Current();
  const absl::StatusOr<Caller> identified =
      is_open ? Caller::Anonymous()
              : Caller::Authenticate(request.Header("Authorization"), *key_map, admin_digest_);
  if (!identified.ok() && key_map->version == 0 && !request.Header("Authorization").empty())
    co_return NoMapYet();
  CO_ASSIGN_OR_RETURN(Caller caller, identified);
  noted.key_id = caller.is_admin() ? "admin" : caller.key()->id;
  CO_RETURN_IF_ERROR(match.status());
  const Route& route = *match->route;
  CO_RETURN_IF_ERROR(Authorize(caller, route.access));

  caller.tenant = TenantOf(caller, *match, target);
  caller.tenant.request = noted.id;
  auto ticket = std::make_unique<Admission::Ticket>(admission_, is_open ? nullptr : caller.key(),
                                                    exchange, route.access == Access::kRead);
  noted.is_over_quota = !ticket->status().ok();
  CO_RETURN_IF_ERROR(ticket->status());
  CO_RETURN_IF_ERROR(workers_.Admit(caller.tenant));
  caller.abandoned = ticket->abandoned();
  const Services services = ServicesFor(caller.tenant);
  const Call call{services, *key_map, caller, request, target, match->path};
  absl::StatusOr<HttpResponse> reply = co_await Run(call, route, exchange);
  // A restore's rows are orders, which the audit log leaves out.
  if (route.access == Access::kAdmin && route.methods != "GET" &&
      !route.pattern.ends_with("/rows")) {
    co_await ResumeOn(services.workers);
    Audit(parts_.folder + "/audit.log", exchange.ClientAddress(), noted.id, route.pattern, request,
          reply.ok() ? reply->status : HttpStatusOf(reply.status()));
  }
  // A client that does not read keeps its reply in memory. A write's reply must get through.
  if (reply.ok() && route.access == Access::kRead)
    CO_RETURN_IF_ERROR(exchange.Hold(request.body.size() + reply->body.size()));
  if (reply.ok() && reply->stream != nullptr) {
    reply->stream = std::make_shared<TicketedStream>(
        std::move(reply->stream), std::move(ticket), [this, &request] {
          return Caller::Authenticate(request.Header("Authorization"), *parts_.maps.Current(),
                                      admin_digest_)
              .status();
        });
  }
  co_return reply;
}

Reply Proxy::Run(const Call& first, const Route& route, HttpExchange& exchange) {
  const Services& services = first.services;
  CO_RETURN_IF_ERROR(co_await ReadBody(exchange, route.max_body_bytes, services.workers));
  CO_RETURN_IF_ERROR(RouteTable::CheckParameters(route, first.target));
  if (workers_.NoteRequest(first.caller.tenant) || first.request.body.size() > kMaxBytesOnEventLoop)
    co_await ResumeOn(services.workers);
  if (route.pattern.starts_with("/{}")) {
    CO_RETURN_IF_ERROR(co_await LookForIndex(services, first.path[0]));
  } else if (route.access == Access::kRead) {
    CO_RETURN_IF_ERROR(co_await LookForIndex(services, IsRest(route.pattern) ? kOrdersIndex : "*"));
  }

  for (int plan = 1;; ++plan) {
    if (plan > 1) co_await PauseBeforePlan(services, plan);
    const std::shared_ptr<const ClusterMap> map = services.maps.Current();
    if (map->hot_slots.empty() &&
        (route.access == Access::kRead || route.access == Access::kWrite)) {
      co_return map->version == 0
          ? NoMapYet()
          : Error(Fault::kUnavailable,
                  "there is no hot cluster yet; add one with `ordex admin cluster add`");
    }
    // An operator is told at once, and a client to try again.
    if (!map->restore.empty() && !MayRunDuringRestore(route))
      co_return Reclassify(CheckNotRestoring(*map),
                           route.access == Access::kAdmin ? Fault::kConflict : Fault::kUnavailable);
    if (plan > 1) {
      CO_RETURN_IF_ERROR(
          Caller::Authenticate(first.request.Header("Authorization"), *map, admin_digest_)
              .status());
      const ShardTarget wanted{.abandoned = first.caller.abandoned};
      CO_RETURN_IF_ERROR(CheckWanted(wanted));
    }
    const Call call{services, *map, first.caller, first.request, first.target, first.path};
    absl::StatusOr<HttpResponse> reply = co_await route.handler(call);
    if (reply.ok() || FaultOf(reply.status()) != Fault::kStaleMap || plan == kMaxPlans)
      co_return reply;
  }
}

}  // namespace ordex
