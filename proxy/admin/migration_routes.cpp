#include <array>

#include "base/text.h"
#include "cluster/migration_edits.h"
#include "proxy/admin/admin_routes.h"
#include "proxy/admin/migration_json.h"

namespace ordex {
namespace {

// Another proxy may have just started or finished one. Without etcd, the last map has to do.
Future<std::shared_ptr<const ClusterMap>> LatestMap(const Services& services) {
  co_await ResumeOn(services.workers);
  if (services.maps.health().ok()) services.maps.Refresh().IgnoreError();
  co_return services.maps.Current();
}

Reply List(const Call& call) {
  const std::shared_ptr<const ClusterMap> map = co_await LatestMap(call.services);
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("migrations").BeginArray();
  for (const Migration& migration : map->migrations) WriteMigration(*map, migration, out);
  out.EndArray().Key("schedules").BeginArray();
  for (const auto& [index, schedule] : map->schedules) WriteSchedule(schedule, out);
  out.EndArray().EndObject();
  co_return JsonResponse(std::move(body));
}

Reply Show(const Call& call) {
  const std::shared_ptr<const ClusterMap> map = co_await LatestMap(call.services);
  const auto found =
      std::ranges::find(map->migrations, ParseNumber<uint64_t>(call.path[0]), &Migration::id);
  if (found == map->migrations.end()) co_return NoSuchMigration(call.path[0]);
  co_return JsonResponse(MigrationJson(*map, *found));
}

template <Steering kSteering>
Reply Steer(const Call& call) {
  const std::optional<uint64_t> id = ParseNumber<uint64_t>(call.path[0]);
  if (!id) co_return NoSuchMigration(call.path[0]);
  auto update = UpdateMap(call.services,
                          [&](ClusterMap& map) { return SteerMigration(*id, kSteering, map); });
  CO_RETURN_IF_ERROR(co_await update);
  co_return co_await Show(call);
}

constexpr std::array kRoutes = {
    Route{"GET", "/v1/admin/migrations", Access::kAdmin, List, ""},
    Route{"GET", "/v1/admin/migrations/{}", Access::kAdmin, Show, ""},
    Route{"POST", "/v1/admin/migrations/{}/pause", Access::kAdmin, Steer<Steering::kPause>, ""},
    Route{"POST", "/v1/admin/migrations/{}/resume", Access::kAdmin, Steer<Steering::kResume>, ""},
    Route{"POST", "/v1/admin/migrations/{}/abort", Access::kAdmin, Steer<Steering::kAbort>, ""},
};

}  // namespace

std::span<const Route> MigrationRoutes() { return kRoutes; }

}  // namespace ordex
