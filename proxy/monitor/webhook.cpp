#include "proxy/monitor/webhook.h"

#include <absl/strings/ascii.h>

#include "base/timestamp.h"

namespace ordex {
namespace {

constexpr std::chrono::seconds kPatience(5);

}  // namespace

void WriteAlert(const Alert& alert, JsonWriter& out) {
  out.Key("rule").String(alert.rule).Key("subject").String(alert.subject);
  out.Key("severity").String(alert.is_critical ? "critical" : "warning");
  out.Key("summary").String(alert.summary).Key("since").String(FormatTimestamp(alert.since));
}

absl::StatusOr<std::unique_ptr<Webhook>> Webhook::Open(EventLoop& loop, std::string_view url,
                                                       std::string sender) {
  const size_t scheme_end = url.find("://");
  const size_t path = std::min(url.find_first_of("/?", scheme_end + 3), url.size());
  const absl::StatusOr<ServerUrl> server = ParseServerUrl(url.substr(0, path));
  if (scheme_end == std::string_view::npos || !server.ok() ||
      !std::ranges::all_of(url, absl::ascii_isgraph))
    return BadArgument("it must be like https://HOST[:PORT]/PATH, without spaces or a password");
  TlsContext tls;
  if (server->is_https) {
    ASSIGN_OR_RETURN(tls, LoadClientTls({}));
  }
  std::string target(url.substr(path));
  if (!target.starts_with('/')) target.insert(0, "/");
  return std::unique_ptr<Webhook>(
      new Webhook(loop, server->address, std::move(tls), std::move(target), std::move(sender)));
}

absl::Status Webhook::Report(std::span<const Alert> firing) {
  HttpRequest request{.method = "POST", .target = target_};
  JsonWriter out(request.body);
  std::string text;
  const auto write_missing = [&](std::span<const Alert> alerts, std::span<const Alert> from,
                                 std::string_view state) {
    for (const Alert& alert : alerts) {
      if (std::ranges::any_of(from, std::bind_front(&Alert::IsSameAs, &alert))) continue;
      WriteAlert(alert, out.BeginObject().Key("state").String(state));
      out.EndObject();
      text += fmt::format("{}ordex, {}: {}", text.empty() ? "" : "\n", state, alert.summary);
    }
  };
  out.BeginObject().Key("sender").String(sender_).Key("alerts").BeginArray();
  write_missing(reported_, firing, "resolved");
  write_missing(firing, reported_, "firing");
  if (text.empty()) return absl::OkStatus();
  out.EndArray().Key("text").String(text).EndObject();
  request.headers.emplace_back("Content-Type", "application/json");
  ASSIGN_OR_RETURN(const HttpResponse response, http_.Send(std::move(request), kPatience).Get());
  if (response.status / 100 != 2)
    return Error(Fault::kUnavailable, "it answered with HTTP {}", response.status);
  reported_.assign(firing.begin(), firing.end());
  return absl::OkStatus();
}

}  // namespace ordex
