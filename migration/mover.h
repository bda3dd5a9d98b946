#pragma once

#include "base/repeating_task.h"
#include "cluster/fence_guard.h"
#include "migration/migration_runner.h"

namespace ordex {

// A proxy's threads for migrations: one steps its runner, and one keeps that alive in the map and
// starts the daily archives.
class Mover {
 public:
  Mover(MapStore& maps, ShardClient& shards);
  // Waits for the step under way.
  ~Mover() { is_stopping_ = true; }

 private:
  void KeepTime();

  MapStore& maps_;
  MigrationRunner runner_;
  std::atomic<bool> is_stopping_ = false;
  FenceGuard fence_guard_;
  RepeatingTask timekeeping_;
  RepeatingTask stepping_;
};

}  // namespace ordex
