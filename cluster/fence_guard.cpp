#include "cluster/fence_guard.h"

#include "base/log.h"
#include "cluster/migration_edits.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;

constexpr auto kFenceLifetime = 2s;

uint64_t FenceOf(const ClusterMap& map) {
  return map.move && map.move->phase == Phase::kFenced ? map.move->phase_since : 0;
}

}  // namespace

FenceGuard::FenceGuard(MapStore& maps)
    : maps_(maps), task_("ordex-fence", 100ms, [this] { Check(); }) {}

void FenceGuard::Check() {
  const auto now = std::chrono::steady_clock::now();
  const uint64_t fence = FenceOf(*maps_.Current());
  if (std::exchange(fence_, fence) != fence) seen_at_ = now;
  if (fence == 0 || now - seen_at_ < kFenceLifetime) return;
  const absl::Status lifted = maps_.Update([fence](ClusterMap& map) {
    if (FenceOf(map) != fence) return Error(Fault::kConflict, "it is down already");
    EnterPhase(Phase::kReplaying, map);
    return absl::OkStatus();
  });
  if (lifted.ok())
    Log(Severity::kWarning, "lifted the fence of a move that did not switch in time");
}

}  // namespace ordex
