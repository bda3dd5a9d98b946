#include "proxy/services.h"

#include "proxy/index_names.h"

namespace ordex {

Future<absl::Status> UpdateMap(const Services& services, MapStore::Edit edit) {
  co_await ResumeOn(services.workers);
  co_return services.maps.Update(edit);
}

Future<Done> PauseBeforePlan(const Services& services, int plan) {
  return plan <= 2 ? Future<Done>::Ready({})
                   : services.timers.Sleep(std::chrono::milliseconds(std::min(plan - 2, 50)));
}

Future<absl::Status> LookForIndex(const Services& services, std::string_view names) {
  if (!services.is_cluster || KnowsAllNames(*services.maps.Current(), names))
    co_return absl::OkStatus();
  co_await ResumeOn(services.workers);
  co_return services.maps.Refresh();
}

}  // namespace ordex
