#pragma once

#include "cluster/cluster_map.h"

// The changes that migrations make to a map, for MapStore::Update().
namespace ordex {

// The one that runs, or would if it were not paused. Null if all are over.
[[nodiscard]] const Migration* ActiveMigration(const ClusterMap& map);
[[nodiscard]] Migration* ActiveMigration(ClusterMap& map);

// Whether a migration with a limit on its rate is under way.
[[nodiscard]] bool IsThrottlingMove(const ClusterMap& map);

// Puts it at the end of the queue, and forgets the oldest that are over.
[[nodiscard]] absl::Status AddMigration(MigrationRequest request, ClusterMap& map);

enum class Steering : uint8_t { kPause, kResume, kAbort };
// An abort undoes the move under way, unless that has switched. Earlier moves stay.
[[nodiscard]] absl::Status SteerMigration(uint64_t id, Steering steering, ClusterMap& map);
[[nodiscard]] absl::Status NoSuchMigration(std::string_view id);

// For the active migration: the same as an abort, with a cause.
void FailMigration(std::string_view cause, ClusterMap& map);

void EndMigration(Migration::State state, Migration& migration);

// Gives it its number and its first phase.
void AddMove(Move move, ClusterMap& map);
// Requires: the map has a move, and MayFollow() allows it. Going on to kReleasing is the switch.
void EnterPhase(Phase next, ClusterMap& map);
// Also ends a migration that was being aborted.
void EndMove(ClusterMap& map);

// The first time after `after` at which the schedule is due.
[[nodiscard]] int64_t NextRunOf(const ArchiveSchedule& schedule, int64_t after);
// Adds a migration for each schedule that is due, and says whether one was.
bool StartDueArchives(int64_t now, ClusterMap& map);

}  // namespace ordex
