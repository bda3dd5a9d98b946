#include "cluster/migration_edits.h"

#include <algorithm>

#include "base/text.h"
#include "base/timestamp.h"
#include "cluster/map_edits.h"

namespace ordex {
namespace {

using State = Migration::State;

constexpr int64_t kMaxWaiting = 100;
constexpr size_t kMaxRemembered = 400;  // A year of daily archives, in about 40 kB.

void FinishStopping(Migration& migration) {
  if (migration.state == State::kAborting) EndMigration(State::kAborted, migration);
  if (migration.state == State::kFailing) EndMigration(State::kFailed, migration);
}

void Stop(Migration& migration, State next, ClusterMap& map) {
  const bool has_move = map.move && &migration == ActiveMigration(map);
  migration.state = next;
  if (!has_move) return FinishStopping(migration);
  if (MayFollow(Phase::kUndoing, map.move->phase)) EnterPhase(Phase::kUndoing, map);
}

void SwitchRouting(const Move& move, ClusterMap& map) {
  if (move.kind == MoveKind::kMerchant) {
    map.placements[move.merchant] = move.to;
    if (move.follows_slot) map.placements.erase(move.merchant);
  } else if (move.kind == MoveKind::kRebalance) {
    std::vector<ShardId>& slots = move.is_cold ? map.cold_slots : map.hot_slots;
    for (size_t slot = 0; slot < kSlotCount; ++slot) {
      if (move.to[slot] != 0) slots[slot] = move.to[slot];
    }
  }
  for (auto& [name, index] : map.indexes) {
    if (index.id != move.index) continue;
    if (move.rebuilt) {
      index.id = move.rebuilt->id;
      index.schema = move.rebuilt->schema;
      index.mapped_at = map.version;
    } else {
      index.archived_before = std::max(index.archived_before, std::optional(move.before));
    }
  }
}

}  // namespace

const Migration* ActiveMigration(const ClusterMap& map) {
  const auto found = std::ranges::find(map.migrations, false, &Migration::is_over);
  return found == map.migrations.end() ? nullptr : &*found;
}

Migration* ActiveMigration(ClusterMap& map) {
  const Migration* active = ActiveMigration(std::as_const(map));
  return active == nullptr ? nullptr : &map.migrations[active - map.migrations.data()];
}

bool IsThrottlingMove(const ClusterMap& map) {
  const Migration* active = ActiveMigration(map);
  return active != nullptr && active->state != State::kPaused && active->request.rate != 0;
}

absl::Status AddMigration(MigrationRequest request, ClusterMap& map) {
  RETURN_IF_ERROR(CheckNotRestoring(map));
  if (std::ranges::count(map.migrations, false, &Migration::is_over) >= kMaxWaiting)
    return Error(Fault::kConflict, "{} migrations are waiting, the most allowed", kMaxWaiting);
  const uint64_t id = map.migrations.empty() ? 1 : map.migrations.back().id + 1;
  if (map.migrations.size() >= kMaxRemembered)
    map.migrations.erase(std::ranges::find(map.migrations, true, &Migration::is_over));
  map.migrations.push_back({.id = id, .request = std::move(request), .created_at = NowMillis()});
  return absl::OkStatus();
}

absl::Status NoSuchMigration(std::string_view id) {
  return Error(Fault::kNotFound, "there is no migration {}", Quoted(id));
}

absl::Status SteerMigration(uint64_t id, Steering steering, ClusterMap& map) {
  const auto found = std::ranges::find(map.migrations, id, &Migration::id);
  if (found == map.migrations.end()) return NoSuchMigration(std::to_string(id));
  if (found->is_over()) return Error(Fault::kConflict, "the migration {} is over", id);
  if (found->state > State::kPaused) {
    return steering == Steering::kAbort
               ? absl::OkStatus()
               : Error(Fault::kConflict, "the migration {} is being undone", id);
  }
  if (steering == Steering::kAbort) {
    if (found->next_slot == kSlotCount)
      return Error(Fault::kConflict,
                   "the migration {} has switched all its orders, and is only tidying up", id);
    found->problem.clear();
    Stop(*found, State::kAborting, map);
    return absl::OkStatus();
  }
  found->state = steering == Steering::kPause ? State::kPaused : State::kRunning;
  if (steering == Steering::kPause && &*found == ActiveMigration(map) && map.move &&
      map.move->phase == Phase::kFenced) {
    EnterPhase(Phase::kReplaying, map);
  }
  return absl::OkStatus();
}

void FailMigration(std::string_view cause, ClusterMap& map) {
  Migration& migration = *ActiveMigration(map);
  migration.problem = cause;
  Stop(migration, State::kFailing, map);
}

void EndMigration(State state, Migration& migration) {
  migration.state = state;
  migration.ended_at = NowMillis();
  migration.runner.clear();
  migration.request.definition.clear();
}

void AddMove(Move move, ClusterMap& map) {
  move.number = static_cast<int64_t>(map.version);
  move.phase_since = move.attempt = map.version;
  if (move.rebuilt) move.rebuilt->id = map.next_index_id++;
  map.move = std::move(move);
}

void EnterPhase(Phase next, ClusterMap& map) {
  Require(map.move && MayFollow(next, map.move->phase), "a move takes its phases in order");
  Move& move = *map.move;
  // However a fence ends, what it held is planned again as a whole, which keeps writes in order.
  if (move.phase == Phase::kFenced) map.epoch = map.version;
  if (next == Phase::kReleasing) SwitchRouting(move, map);
  move.phase = next;
  move.phase_since = map.version;
}

void EndMove(ClusterMap& map) {
  // A snapshot from before this may have rows that only the move's entry hides.
  map.epoch = map.version;
  map.move.reset();
  FinishStopping(*ActiveMigration(map));
}

int64_t NextRunOf(const ArchiveSchedule& schedule, int64_t after) {
  const absl::TimeZone zone = ParseTimeZone(schedule.zone).value_or(absl::UTCTimeZone());
  for (absl::CivilDay day = absl::ToCivilDay(absl::FromUnixMillis(after), zone);; ++day) {
    const int64_t at = FirstInstantOf(absl::CivilMinute(day) + schedule.minute_of_day, zone);
    if (at > after) return at;
  }
}

bool StartDueArchives(int64_t now, ClusterMap& map) {
  bool was_due = false;
  for (auto& [index, schedule] : map.schedules) {
    if (schedule.next_at > now) continue;
    was_due = true;
    schedule.next_at = NextRunOf(schedule, now);
    MigrationRequest request = schedule.request;
    request.before = now - schedule.age_millis;
    // With a full queue the day is skipped, and the next run takes its orders too.
    if (AddMigration(std::move(request), map).ok()) map.migrations.back().is_scheduled = true;
  }
  return was_due;
}

}  // namespace ordex
