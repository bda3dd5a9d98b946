#include "proxy/monitor/monitor.h"

#include "base/crypto.h"
#include "base/timestamp.h"
#include "cluster/migration_edits.h"
#include "proxy/monitor/query_shape.h"
#include "proxy/monitor/webhook.h"

namespace ordex {
namespace {

using std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;

// The shape of a larger body would take too long on an event loop.
constexpr size_t kMaxShapedBytes = size_t{64} << 10;

const Alert* FindSame(const Alert& alert, std::span<const Alert> others) {
  const auto found = std::ranges::find_if(others, std::bind_front(&Alert::IsSameAs, &alert));
  return found != others.end() ? &*found : nullptr;
}

}  // namespace

Monitor::Monitor(MonitorOptions options, std::span<const Route> routes, std::string name)
    : options_(std::move(options)),
      name_(std::move(name)),
      requests_(routes),
      // Proxies on different machines may listen at the same address.
      checker_(options_, RandomHex(8)) {
  state_.Set(std::make_shared<State>());
}

Monitor::~Monitor() { checker_.Stop(); }

absl::Status Monitor::Start(const Services& services) {
  if (!options_.webhook.empty()) {
    absl::StatusOr<std::unique_ptr<Webhook>> opened =
        Webhook::Open(services.timers, options_.webhook, name_);
    RETURN_IF_ERROR(AboutField("alerts.webhook", opened.status()));
    webhook_ = *std::move(opened);
  }
  const milliseconds pause(options_.alerts_every_millis);
  checking_.emplace("ordex-check", pause, [this, &services] { checker_.RunDue(services); });
  alerting_.emplace("ordex-alerts", pause, [this, &services] { RunRound(services); });
  return absl::OkStatus();
}

void Monitor::Record(const Request& request, const HttpRequest& http, const Target* target,
                     int status, const absl::Status& failure) {
  const std::chrono::duration<double> time = Clock::now() - request.start;
  requests_.Add(request.route_number, status, time.count(), request.is_over_quota);
  const bool is_slow = time >= milliseconds(options_.slow_query_millis) &&
                       request.route != nullptr && request.route->access == Access::kRead &&
                       (status == 200 || status == 504);
  Severity severity = is_slow || status >= 500 ? Severity::kWarning : Severity::kDebug;
  if (!failure.ok() && IsBreakage(failure)) severity = Severity::kError;
  if (!is_slow && !IsLogged(severity)) return;

  // The URL and the body may have personal values, so only the route and the shape are told.
  std::string what = request.route != nullptr
                         ? fmt::format("{} {}", http.method, request.route->pattern)
                         : "an unknown route";
  if (is_slow) {
    what = ShapeOfRequest(http.method, request.route->pattern, *target,
                          http.body.size() <= kMaxShapedBytes ? std::string_view(http.body) : "");
    slow_queries_.Add(what, request.key_id, std::chrono::round<milliseconds>(time).count(),
                      request.id);
  }
  const bool tells_cause = status >= 500 && !failure.ok();
  LogLine(severity,
          fmt::format("{}{} in {:.1f} ms for the key {}: {}{}{}", is_slow ? "slow: " : "", status,
                      1000 * time.count(), request.key_id.empty() ? "none" : request.key_id, what,
                      tells_cause ? ": " : "", tells_cause ? MessageOf(failure) : ""),
          request.id);
}

int64_t Monitor::MeasureMoveIdleness(const ClusterMap& map) {
  const Migration* active = ActiveMigration(map);
  if (active == nullptr || active->state == Migration::State::kPaused) {
    move_progress_ = {};
    return 0;
  }
  // A fence that keeps being lifted changes the phase, and is no progress.
  const decltype(move_progress_) progress(
      active->id, active->moved_orders, map.move ? map.move->number : 0,
      map.move ? map.move->copied_orders : 0, map.move && map.move->phase > Phase::kFenced);
  if (std::exchange(move_progress_, progress) != progress) move_progressed_at_ = Clock::now();
  return std::chrono::floor<milliseconds>(Clock::now() - move_progressed_at_).count();
}

void Monitor::RunRound(const Services& services) {
  const std::shared_ptr<const ClusterMap> map = services.maps.Current();
  const absl::StatusOr<Survey> survey = AskEveryone(services, *map, 0).Get();
  if (!survey.ok()) return;  // The map is changing, or not there yet.
  const int64_t now = NowMillis();
  const std::shared_ptr<const State> before = state();
  State next{.move_idle_millis = MeasureMoveIdleness(*map)};
  std::vector<Alert> found =
      FindAlerts({services, *map, *survey, checker_.latest(),
                  slow_queries_.CountSince(now - kSlowQueryWindowMillis), next.move_idle_millis},
                 options_);
  // An alert fires in its second round, so that a failover between two rounds wakes nobody.
  for (Alert& alert : found) {
    const Alert* earlier = FindSame(alert, last_found_);
    alert.since = earlier != nullptr ? earlier->since : now;
    if (earlier == nullptr) continue;
    next.firing.push_back(alert);
    if (FindSame(alert, before->firing) == nullptr)
      Log(Severity::kWarning, "alert {}: {}", alert.rule, alert.summary);
  }
  last_found_ = std::move(found);
  if (webhook_ != nullptr) next.webhook_problem = MessageOf(webhook_->Report(next.firing));
  if (!next.webhook_problem.empty() && before->webhook_problem.empty())
    Log(Severity::kWarning, "the webhook fails, and will be tried again: {}", next.webhook_problem);
  state_.Set(std::make_shared<State>(std::move(next)));
}

}  // namespace ordex
