#include "migration/mover.h"

#include "base/timestamp.h"
#include "cluster/migration_edits.h"

namespace ordex {

using namespace std::chrono_literals;

Mover::Mover(MapStore& maps, ShardClient& shards)
    : maps_(maps),
      runner_(maps, shards),
      fence_guard_(maps),
      timekeeping_("ordex-clock", 200ms, [this] { KeepTime(); }),
      stepping_("ordex-migrate", 50ms, [this] {
        while (!is_stopping_ && runner_.Step()) {
        }
      }) {}

void Mover::KeepTime() {
  runner_.Beat();
  const int64_t now = NowMillis();
  const std::shared_ptr<const ClusterMap> seen = maps_.Current();
  if (std::ranges::all_of(seen->schedules,
                          [now](const auto& entry) { return entry.second.next_at > now; }))
    return;
  // A failure leaves the schedule due, so the next round tries again.
  maps_
      .Update([now](ClusterMap& map) {
        return StartDueArchives(now, map) ? absl::OkStatus()
                                          : Error(Fault::kConflict, "another proxy was first");
      })
      .IgnoreError();
}

}  // namespace ordex
