#pragma once

#include <memory>
#include <mutex>

#include "base/repeating_task.h"
#include "migration/migration_runner.h"

namespace ordex {

// Runs migrations a step at a time on the test's own thread, and keeps other runners off them.
class MoveDriver {
 public:
  MoveDriver(MapStore& maps, ShardClient& shards, uint64_t max_move_orders = 200'000);

  void Start(const MigrationRequest& request);
  void Step();
  // These step until then. False if the migration ends first.
  bool RunUntil(Phase phase);
  Migration Finish();
  void Abort();

  // Forgets all that the runner knew, as if another proxy had taken over.
  void Crash();

  [[nodiscard]] bool is_over() const;

 private:
  MapStore& maps_;
  ShardClient& shards_;
  const uint64_t max_move_orders_;
  std::mutex mutex_;  // Keeps `runner_` from being replaced during a beat.
  std::unique_ptr<MigrationRunner> runner_;
  RepeatingTask beats_;
};

// Those created before that day of January 2026.
[[nodiscard]] MigrationRequest ArchiveBefore(int day, std::vector<std::string> statuses = {});

}  // namespace ordex
