#include <array>

#include "index/schema/definition.h"
#include "proxy/errors.h"
#include "proxy/event.h"
#include "proxy/event_spool.h"
#include "proxy/rest/line_results.h"
#include "proxy/rest/rest_routes.h"

namespace ordex {
namespace {

bool PrefersAsync(const HttpRequest& request) {
  return std::ranges::any_of(Split(request.Header("Prefer"), ','), [](std::string_view preference) {
    return EqualsIgnoringCase(Trim(preference), "respond-async");
  });
}

Reply PostEvents(const Call& call) {
  CO_ASSIGN_OR_RETURN(const IndexView index, IndexView::OpenOrders(call.map, call.caller));
  const bool is_async = PrefersAsync(call.request);
  OrderWrites writes{.index = std::string(kOrdersIndex), .whole_orders = true};
  LineResults outcome;
  std::vector<std::pair<size_t, std::string_view>> good_lines;
  EventReader reader;
  LineReader lines(call.request.body);
  for (std::string_view line = lines.Next(); !line.empty(); line = lines.Next()) {
    if (lines.number() > kMaxBulkActions)
      co_return Error(Fault::kTooLarge, "the body has more than {} lines", kMaxBulkActions);
    absl::Status status = reader.Read(line, writes.ops.emplace_back());
    if (status.ok() && is_async) status = reader.Check(writes.ops.back(), index);
    if (status.ok()) {
      good_lines.emplace_back(lines.number(), line);
    } else {
      writes.ops.pop_back();
      outcome.Add(lines.number(), status);
    }
  }

  std::vector<WriteResult> results(writes.ops.size());
  if (is_async && !writes.ops.empty()) {
    co_await ResumeOn(call.services.workers);
    std::vector<EventSpool::Event> events;
    events.reserve(writes.ops.size());
    for (size_t i = 0; i < writes.ops.size(); ++i)
      events.push_back({&writes.ops[i], good_lines[i].second});
    CO_RETURN_IF_ERROR(call.services.spool.Add(events, call.caller.write_policy()));
  } else if (!writes.ops.empty()) {
    CO_ASSIGN_OR_RETURN(results, co_await WriteOrders(call.services, call.caller, writes));
  }
  for (size_t i = 0; i < results.size(); ++i)
    CO_RETURN_IF_ERROR(outcome.AddWritten(good_lines[i].first, results[i].status));
  HttpResponse response = JsonResponse(outcome.ToJson(), is_async ? 202 : 200);
  if (is_async) response.headers.emplace_back("Preference-Applied", "respond-async");
  co_return response;
}

constexpr std::array kRoutes = {
    Route{"POST", "/v1/events", Access::kWrite, PostEvents, "", kMaxBulkBytes}};

}  // namespace

std::span<const Route> EventRoutes() { return kRoutes; }

}  // namespace ordex
