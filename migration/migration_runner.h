#pragma once

#include <atomic>
#include <chrono>
#include <optional>
#include <string>

#include "cluster/map_store.h"
#include "migration/move_survey.h"
#include "migration/transfer.h"

namespace ordex {

// Takes the active migration through its moves, and each move through its phases.
//
// Every proxy has a runner, and the map names the one at work. Another takes over once that has
// been silent for three seconds. A phase is stored before its work starts, and all work is safe to
// repeat, so a runner may die between any two instructions.
class MigrationRunner {
 public:
  // `max_move_orders` is where a migration of many slots is cut into moves.
  MigrationRunner(MapStore& maps, ShardClient& shards, uint64_t max_move_orders = 200'000);

  [[nodiscard]] const std::string& name() const { return name_; }

  // Does one short piece of work, and says whether to call again at once. Blocks.
  bool Step();
  // Shows that this runner lives, however long a step takes. Call it often, from another thread.
  void Beat();

 private:
  using Clock = std::chrono::steady_clock;
  using Edit = std::function<void(Migration&, ClusterMap&)>;

  bool MayClaim(const Migration& migration);
  absl::Status Claim(const Migration& seen);
  absl::Status Work(const ClusterMap& map, const Migration& migration);
  absl::Status BeginMove(const ClusterMap& map, const Migration& migration);
  absl::Status Carry(const ClusterMap& map, uint32_t rate);
  absl::Status Replay(const ClusterMap& map);
  absl::Status Switch(const ClusterMap& map);
  void OnFailure(const ClusterMap& map, const absl::Status& failure);
  // Saves the progress, and then edits. Fails with kStaleMap unless this runner still has the
  // migration, and its move is in the phase that `seen` has.
  absl::Status Update(const ClusterMap& seen, const Edit& edit);

  MapStore& maps_;
  ShardClient& shards_;
  const uint64_t max_move_orders_;
  const std::string name_;
  std::atomic<Clock::time_point> updated_at_;

  std::pair<uint64_t, uint64_t>
      seen_beat_;  // Another runner's: its migration, and Migration::beat.
  Clock::time_point seen_beat_at_;
  uint64_t claimed_ = 0;  // A migration's id.
  std::string problem_;
  Clock::time_point rest_until_;
  std::optional<MigrationSurvey> survey_;
  std::optional<Transfer> transfer_;
  int replay_rounds_ = 0;
  Clock::time_point fenced_at_;
  int64_t longest_fence_millis_ = 0;
};

}  // namespace ordex
