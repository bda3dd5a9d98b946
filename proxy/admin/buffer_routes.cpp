#include <array>

#include "base/json_read.h"
#include "base/json_writer.h"
#include "base/timestamp.h"
#include "proxy/admin/admin_routes.h"
#include "proxy/event_spool.h"
#include "proxy/update_buffer.h"

namespace ordex {
namespace {

constexpr int64_t kMaxWindowMillis = int64_t{30} * 60 * 1000;

Reply Show(const Call& call) {
  const std::shared_ptr<const ClusterMap> map = call.services.maps.Current();
  const EventSpool::Counts counts = call.services.spool.counts();
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("window").String(FormatDuration(map->buffer.window_millis));
  for (const auto& [name, count] : std::initializer_list<std::pair<std::string_view, uint64_t>>{
           {"max_mb", map->buffer.max_megabytes},
           {"messages_in", call.services.buffer.messages_in()},
           {"writes_out", call.services.buffer.writes_out()},
           {"waiting_events", counts.waiting_events},
           {"waiting_bytes", counts.waiting_bytes},
           {"dropped_events", counts.dropped_events}}) {
    out.Key(name).Integer(static_cast<int64_t>(count));
  }
  if (!counts.problem.empty()) out.Key("problem").String(counts.problem);
  out.EndObject();
  co_return JsonResponse(std::move(body));
}

Reply Change(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  CO_RETURN_IF_ERROR(ExpectMembers(*body, "buffer", {"window", "max_mb"}));
  auto update = UpdateMap(call.services, [body](ClusterMap& map) {
    BufferSettings& settings = map.buffer;
    ASSIGN_OR_RETURN(settings.window_millis,
                     ReadDuration((*body)["window"], settings.window_millis, kMaxWindowMillis));
    ASSIGN_OR_RETURN(settings.max_megabytes,
                     ReadInteger((*body)["max_mb"], settings.max_megabytes, 1, 1'000'000));
    return absl::OkStatus();
  });
  CO_RETURN_IF_ERROR(co_await update);
  co_return co_await Show(call);
}

Reply Flush(const Call& call) {
  CO_RETURN_IF_ERROR(co_await FlushAllSpools(call.services, false));
  co_return co_await Show(call);
}

constexpr std::array kRoutes = {
    Route{"GET", "/v1/admin/buffer", Access::kAdmin, Show, ""},
    Route{"PATCH", "/v1/admin/buffer", Access::kAdmin, Change, ""},
    Route{"POST", "/v1/admin/buffer/flush", Access::kAdmin, Flush, ""},
};

}  // namespace

std::span<const Route> BufferRoutes() { return kRoutes; }

}  // namespace ordex
