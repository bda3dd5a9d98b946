#include "migration/migration_runner.h"

#include <thread>

#include "base/crypto.h"
#include "base/log.h"
#include "base/timestamp.h"
#include "cluster/migration_edits.h"
#include "migration/move_plan.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;
using State = Migration::State;

constexpr auto kSaveInterval = 500ms;
constexpr auto kBeatInterval = 1s;
constexpr auto kTakeOverAfter = 3s;
constexpr auto kRestAfterFailure = 200ms;
// The round under the fence takes about as long as the one before it.
constexpr auto kShortRound = 50ms;
constexpr int kMaxReplayRounds = 10;
constexpr uint32_t kMaxPageRows = 20'000;
// A marker costs about this much less to write than an order.
constexpr uint32_t kMarkersPerOrder = 4;

// Whether trying again is of no use.
bool IsFinal(const absl::Status& failure) {
  const Fault fault = FaultOf(failure);
  return fault != Fault::kUnavailable && fault != Fault::kStaleMap && fault != Fault::kNotReady &&
         fault != Fault::kUnknownOutcome && fault != Fault::kOverloaded;
}

uint64_t PhaseOf(const ClusterMap& map) { return map.move ? map.move->phase_since : 0; }

}  // namespace

MigrationRunner::MigrationRunner(MapStore& maps, ShardClient& shards, uint64_t max_move_orders)
    : maps_(maps), shards_(shards), max_move_orders_(max_move_orders), name_(RandomHex(8)) {}

bool MigrationRunner::Step() {
  const std::shared_ptr<const ClusterMap> map = maps_.Current();
  const Migration* migration = ActiveMigration(*map);
  if (migration == nullptr || migration->state == State::kPaused) {
    seen_beat_ = {};
    return false;
  }
  if (Clock::now() < rest_until_) return false;
  if (migration->runner != name_ || claimed_ != migration->id)
    return MayClaim(*migration) && Claim(*migration).ok();
  const absl::Status status = Work(*map, *migration);
  if (!status.ok()) OnFailure(*map, status);
  return true;
}

bool MigrationRunner::MayClaim(const Migration& migration) {
  if (const std::pair beat(migration.id, migration.beat); std::exchange(seen_beat_, beat) != beat)
    seen_beat_at_ = Clock::now();
  return migration.runner.empty() || migration.runner == name_ ||
         Clock::now() - seen_beat_at_ > kTakeOverAfter;
}

absl::Status MigrationRunner::Claim(const Migration& seen) {
  if (seen.runner != name_) {
    survey_.reset();
    problem_.clear();
    longest_fence_millis_ = 0;
  }
  RETURN_IF_ERROR(maps_.Update([&](ClusterMap& map) {
    Migration* migration = ActiveMigration(map);
    if (migration == nullptr || migration->id != seen.id || migration->runner != seen.runner)
      return Error(Fault::kStaleMap, "another runner was first");
    migration->runner = name_;
    migration->beat = map.version;
    if (migration->state != State::kFailing) migration->problem = problem_;
    if (!map.move) return absl::OkStatus();
    if (map.move->phase == Phase::kFenced) EnterPhase(Phase::kReplaying, map);
    if (transfer_ && transfer_->attempt() == map.move->attempt) transfer_->SaveTo(*map.move);
    map.move->attempt = map.version;
    return absl::OkStatus();
  }));
  claimed_ = seen.id;
  updated_at_ = Clock::now();
  return absl::OkStatus();
}

void MigrationRunner::Beat() {
  const auto is_ours = [this](const Migration* migration) {
    return migration != nullptr && migration->runner == name_ && migration->state != State::kPaused;
  };
  if (Clock::now() - updated_at_.load() < kBeatInterval ||
      !is_ours(ActiveMigration(*maps_.Current())))
    return;
  updated_at_ = Clock::now();
  maps_
      .Update([&](ClusterMap& map) {
        if (!is_ours(ActiveMigration(map))) return Error(Fault::kStaleMap, "it has another runner");
        ActiveMigration(map)->beat = map.version;
        return absl::OkStatus();
      })
      .IgnoreError();
}

absl::Status MigrationRunner::Update(const ClusterMap& seen, const Edit& edit) {
  RETURN_IF_ERROR(maps_.Update([&](ClusterMap& map) {
    Migration* migration = ActiveMigration(map);
    if (migration == nullptr || migration->id != claimed_ || migration->runner != name_ ||
        migration->state == State::kPaused || PhaseOf(map) != PhaseOf(seen) ||
        (map.move && map.move->attempt != seen.move->attempt)) {
      return Error(Fault::kStaleMap, "the migration has changed");
    }
    migration->beat = map.version;
    migration->longest_fence_millis =
        std::max(migration->longest_fence_millis, longest_fence_millis_);
    if (migration->state != State::kFailing) migration->problem.clear();
    if (map.move && transfer_ && transfer_->attempt() == map.move->attempt)
      transfer_->SaveTo(*map.move);
    edit(*migration, map);
    return absl::OkStatus();
  }));
  updated_at_ = Clock::now();
  problem_.clear();
  return absl::OkStatus();
}

void MigrationRunner::OnFailure(const ClusterMap& map, const absl::Status& failure) {
  const std::string cause(MessageOf(failure));
  if (IsFinal(failure) && (!map.move || map.move->phase <= Phase::kFenced)) {
    // The cause may quote an order's value.
    Log(Severity::kError, "migration {0} has failed; `ordex admin migration show {0}` says why",
        claimed_);
    Update(map, [&](Migration&, ClusterMap& next) { FailMigration(cause, next); }).IgnoreError();
  } else if (FaultOf(failure) != Fault::kStaleMap) {
    if (std::exchange(problem_, cause) != cause)
      Log(Severity::kWarning, "migration {} waits: {}", claimed_, cause);
    // A fence must not stand through the rest.
    if (!map.move || map.move->phase != Phase::kFenced)
      rest_until_ = Clock::now() + kRestAfterFailure;
  }
  claimed_ = 0;
}

absl::Status MigrationRunner::Work(const ClusterMap& map, const Migration& migration) {
  if (!map.move) return BeginMove(map, migration);
  const Move& move = *map.move;
  if (move.phase <= Phase::kFenced && move.index != 0 && map.FindIndex(move.index) == nullptr)
    return Error(Fault::kNoIndex, "the index was deleted");
  if (!transfer_ || transfer_->attempt() != move.attempt) transfer_.emplace(shards_, move);
  if (move.phase == Phase::kReplaying) return Replay(map);
  return move.phase == Phase::kFenced ? Switch(map) : Carry(map, migration.request.rate);
}

absl::Status MigrationRunner::BeginMove(const ClusterMap& map, const Migration& migration) {
  ASSIGN_OR_RETURN(std::vector<Move> moves, PlanMoves(map, migration.request, migration.next_slot));
  if (!survey_) {
    ASSIGN_OR_RETURN(survey_, SurveyMoves(shards_, map, moves));
  }
  absl::Status planned;
  RETURN_IF_ERROR(Update(map, [&](Migration& stored, ClusterMap& next) {
    if (stored.started_at == 0) {
      stored.started_at = NowMillis();
      stored.total_orders = survey_->estimate.orders;
      stored.total_bytes = survey_->estimate.bytes;
    }
    // Once more, as the mappings may have changed during the survey.
    absl::StatusOr<std::vector<Move>> left = PlanMoves(next, stored.request, stored.next_slot);
    planned = left.status();
    if (!left.ok()) return;
    if (left->empty() ||
        (stored.request.kind == MoveKind::kArchive && survey_->estimate.orders == 0))
      return EndMigration(State::kDone, stored);
    Move& move = left->front();
    KeepFirstSlots(next, move.is_cold ? survey_->cold_orders_by_slot : survey_->hot_orders_by_slot,
                   max_move_orders_, move);
    for (auto& [shard, source] : move.sources) source.start_seq = survey_->seqs[shard];
    AddMove(std::move(move), next);
  }));
  replay_rounds_ = 0;
  return planned;
}

absl::Status MigrationRunner::Carry(const ClusterMap& map, uint32_t rate) {
  const bool is_copy = map.move->phase == Phase::kCopying;
  const uint64_t rows_a_second = uint64_t{rate} * (is_copy ? 1 : kMarkersPerOrder);
  const auto page_rows = static_cast<uint32_t>(
      rate == 0 ? kMaxPageRows : std::clamp<uint64_t>(rows_a_second / 5, 1, kMaxPageRows));
  const Clock::time_point start = Clock::now();
  ASSIGN_OR_RETURN(const Transfer::Progress progress,
                   is_copy ? transfer_->Copy(map, page_rows) : transfer_->CleanUp(map, page_rows));
  if (progress.is_done) {
    return Update(map, [is_copy](Migration&, ClusterMap& next) {
      is_copy ? EnterPhase(Phase::kReplaying, next) : EndMove(next);
    });
  }
  if (rate != 0)
    std::this_thread::sleep_until(start +
                                  (std::chrono::nanoseconds(1s) * progress.rows / rows_a_second));
  if (Clock::now() - updated_at_.load() < kSaveInterval) return absl::OkStatus();
  return Update(map, [](Migration&, ClusterMap&) {});
}

absl::Status MigrationRunner::Replay(const ClusterMap& map) {
  const Clock::time_point start = Clock::now();
  RETURN_IF_ERROR(transfer_->ReplayAndVerify(map).status());
  if (Clock::now() - start > kShortRound && ++replay_rounds_ < kMaxReplayRounds)
    return absl::OkStatus();
  fenced_at_ = Clock::now();
  replay_rounds_ = 0;
  return Update(map, [](Migration&, ClusterMap& next) { EnterPhase(Phase::kFenced, next); });
}

absl::Status MigrationRunner::Switch(const ClusterMap& map) {
  ASSIGN_OR_RETURN(const uint64_t orders, transfer_->ReplayAndVerify(map));
  RETURN_IF_ERROR(Update(map, [orders](Migration& migration, ClusterMap& next) {
    EnterPhase(Phase::kReleasing, next);
    migration.moved_orders += orders;
    migration.next_slot = SlotAfter(*next.move);
  }));
  longest_fence_millis_ =
      std::max(longest_fence_millis_,
               std::chrono::ceil<std::chrono::milliseconds>(Clock::now() - fenced_at_).count());
  return absl::OkStatus();
}

}  // namespace ordex
