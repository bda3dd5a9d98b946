#include "tests/support/move_driver.h"

#include <gtest/gtest.h>

#include <thread>

#include "base/timestamp.h"
#include "cluster/migration_edits.h"

namespace ordex {

using namespace std::chrono_literals;

MoveDriver::MoveDriver(MapStore& maps, ShardClient& shards, uint64_t max_move_orders)
    : maps_(maps),
      shards_(shards),
      max_move_orders_(max_move_orders),
      beats_("test-beat", 100ms, [this] {
        const std::lock_guard lock(mutex_);
        if (runner_ != nullptr) runner_->Beat();
      }) {
  Crash();
}

void MoveDriver::Crash() {
  const std::lock_guard lock(mutex_);
  runner_ = std::make_unique<MigrationRunner>(maps_, shards_, max_move_orders_);
  EXPECT_TRUE(maps_
                  .Update([this](ClusterMap& map) {
                    if (Migration* active = ActiveMigration(map)) active->runner = runner_->name();
                    return absl::OkStatus();
                  })
                  .ok());
}

void MoveDriver::Start(const MigrationRequest& request) {
  EXPECT_TRUE(maps_
                  .Update([&](ClusterMap& map) {
                    RETURN_IF_ERROR(AddMigration(request, map));
                    map.migrations.back().runner = runner_->name();
                    return absl::OkStatus();
                  })
                  .ok());
}

void MoveDriver::Abort() {
  EXPECT_TRUE(maps_
                  .Update([](ClusterMap& map) {
                    return SteerMigration(map.migrations.back().id, Steering::kAbort, map);
                  })
                  .ok());
}

bool MoveDriver::is_over() const { return ActiveMigration(*maps_.Current()) == nullptr; }

void MoveDriver::Step() {
  if (!runner_->Step()) std::this_thread::sleep_for(5ms);
}

bool MoveDriver::RunUntil(Phase phase) {
  for (; !is_over(); Step()) {
    if (const auto map = maps_.Current(); map->move && map->move->phase == phase) return true;
  }
  return false;
}

Migration MoveDriver::Finish() {
  while (!is_over()) Step();
  return maps_.Current()->migrations.back();
}

MigrationRequest ArchiveBefore(int day, std::vector<std::string> statuses) {
  return {.kind = MoveKind::kArchive,
          .subject = "orders",
          .before = FirstInstantOf(absl::CivilDay(2026, 1, day), absl::UTCTimeZone()),
          .statuses = std::move(statuses)};
}

}  // namespace ordex
