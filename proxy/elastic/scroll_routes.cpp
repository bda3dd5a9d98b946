#include <array>

#include "proxy/elastic/elastic_routes.h"
#include "proxy/elastic/pinned_search.h"
#include "proxy/pins.h"

namespace ordex {
namespace {

Reply Scroll(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  if (!body->is_null()) CO_RETURN_IF_ERROR(ExpectMembers(*body, "scroll", {"scroll_id", "scroll"}));
  CO_ASSIGN_OR_RETURN(const std::string_view token,
                      ReadText((*body)["scroll_id"],
                               call.path.empty() ? call.Parameter("scroll_id") : call.path[0]));
  const Json keep_alive = OptionOf(*body, call.target, "scroll");
  CO_ASSIGN_OR_RETURN(std::string page, co_await ContinueScroll(call, token, keep_alive));
  co_return JsonResponse(std::move(page));
}

using Closed = std::vector<std::pair<std::string, bool>>;  // Each token, and whether it was open.

// Those that the body's `member` names, or else the URL.
Future<absl::StatusOr<Closed>> Close(const Call& call, std::string_view member, bool is_scroll) {
  constexpr size_t kMaxTokens = 1000;
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  if (!body->is_null()) CO_RETURN_IF_ERROR(ExpectMembers(*body, "the body", {member}));
  CO_ASSIGN_OR_RETURN(std::vector<std::string> tokens, ReadTexts((*body)[member]));
  const std::string_view in_url = call.path.empty() ? call.Parameter(member) : call.path[0];
  if (tokens.empty() && !in_url.empty()) {
    for (const std::string_view token : Split(in_url, ',')) tokens.emplace_back(token);
  }
  if (tokens.empty() || tokens.size() > kMaxTokens)
    co_return BadArgument("[{}] needs from 1 to {} ids", member, kMaxTokens);
  if (tokens[0] == "_all") {
    CO_ASSIGN_OR_RETURN(const std::vector<Pin> pins, co_await ListPins(call, is_scroll));
    tokens.clear();
    for (const Pin& pin : pins) tokens.push_back(TokenOf(pin));
  }
  Closed closed;
  for (const std::string& token : tokens) {
    CO_ASSIGN_OR_RETURN(const bool was_open, co_await ClosePin(call, token, is_scroll));
    closed.emplace_back(token, was_open);
  }
  co_return closed;
}

Reply CloseAndCount(const Call& call) {
  const bool is_scroll = call.target.segments[0] != "_pit";
  CO_ASSIGN_OR_RETURN(const Closed closed,
                      co_await Close(call, is_scroll ? "scroll_id" : "id", is_scroll));
  const int64_t count = std::ranges::count(closed, true, &Closed::value_type::second);
  co_return JsonResponse(fmt::format(R"({{"succeeded":true,"num_freed":{}}})", count),
                         count > 0 || closed.empty() ? 200 : 404);
}

Reply CloseAndList(const Call& call) {
  CO_ASSIGN_OR_RETURN(const Closed closed, co_await Close(call, "pit_id", false));
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("pits").BeginArray();
  for (const auto& [token, was_open] : closed)
    out.BeginObject().Key("successful").Boolean(true).Key("pit_id").String(token).EndObject();
  out.EndArray().EndObject();
  co_return JsonResponse(std::move(body));
}

Reply Open(const Call& call) {
  const bool is_elastic = call.target.segments[1] == "_pit";
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* request, call.ParseBody(json));
  if (!request->is_null()) CO_RETURN_IF_ERROR(ExpectMembers(*request, "a point in time", {}));
  CO_ASSIGN_OR_RETURN(const std::vector<IndexView> indexes, OpenIndexesOf(call, call.map));
  CO_ASSIGN_OR_RETURN(const Pin pin, co_await OpenPointInTime(call, indexes, is_elastic));
  std::string body;
  JsonWriter out(body);
  WriteShards(pin.shards.size(),
              out.BeginObject().Key(is_elastic ? "id" : "pit_id").String(TokenOf(pin)));
  if (!is_elastic) out.Key("creation_time").Integer(pin.opened_at);
  out.EndObject();
  co_return JsonResponse(std::move(body));
}

Reply List(const Call& call) {
  CO_ASSIGN_OR_RETURN(const std::vector<Pin> pins, co_await ListPins(call, false));
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("pits").BeginArray();
  for (const Pin& pin : pins) {
    out.BeginObject()
        .Key("pit_id")
        .String(TokenOf(pin))
        .Key("creation_time")
        .Integer(pin.opened_at);
    out.Key("keep_alive").Integer(pin.keep_alive_millis).EndObject();
  }
  out.EndArray().EndObject();
  co_return JsonResponse(std::move(body));
}

}  // namespace

std::span<const Route> ScrollRoutes() {
  constexpr std::string_view kScroll = "scroll scroll_id rest_total_hits_as_int";
  static const std::string kOpen = fmt::format(
      "{} keep_alive preference allow_partial_pit_creation allow_partial_search_results",
      kNameParameters);
  static const std::array kRoutes = {
      Route{"GET POST", "/_search/scroll", Access::kRead, Scroll, kScroll},
      Route{"GET POST", "/_search/scroll/{}", Access::kRead, Scroll, kScroll},
      Route{"DELETE", "/_search/scroll", Access::kRead, CloseAndCount, "scroll_id"},
      Route{"DELETE", "/_search/scroll/{}", Access::kRead, CloseAndCount, ""},
      Route{"POST", "/{}/_pit", Access::kRead, Open, kOpen},
      Route{"DELETE", "/_pit", Access::kRead, CloseAndCount, ""},
      Route{"POST", "/{}/_search/point_in_time", Access::kRead, Open, kOpen},
      Route{"GET", "/_search/point_in_time/_all", Access::kRead, List, ""},
      Route{"DELETE", "/_search/point_in_time", Access::kRead, CloseAndList, ""},
      Route{"DELETE", "/_search/point_in_time/{}", Access::kRead, CloseAndList, ""},
  };
  return kRoutes;
}

}  // namespace ordex
