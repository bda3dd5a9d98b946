#include "migration/move_survey.h"

#include "base/gather.h"
#include "migration/move_plan.h"

namespace ordex {

absl::StatusOr<MigrationSurvey> SurveyMoves(ShardClient& shards, const ClusterMap& map,
                                            std::span<const Move> moves) {
  MigrationSurvey survey;
  for (const Move& move : moves) {
    if (move.kind == MoveKind::kRebalance)
      survey.estimate.slots += kSlotCount - std::ranges::count(move.to, 0);
    if (map.indexes.empty()) continue;  // So that merchants can be placed before the nodes are up.
    std::vector<Future<absl::StatusOr<MoveSurvey>>> calls;
    calls.reserve(move.sources.size());
    for (const auto& [shard, source] : move.sources)
      calls.push_back(shards.SurveyMove({shard, 0, map.version}, move));
    ASSIGN_OR_RETURN(const std::vector<MoveSurvey> answers, Gather(std::move(calls)).Get());
    auto source = move.sources.begin();
    for (const MoveSurvey& answer : answers) {
      survey.seqs[source++->first] = answer.seq;
      survey.estimate.bytes += answer.bytes;
      for (size_t slot = 0; slot < kSlotCount; ++slot) {
        (move.is_cold ? survey.cold_orders_by_slot : survey.hot_orders_by_slot)[slot] +=
            answer.orders_by_slot[slot];
        survey.estimate.orders += answer.orders_by_slot[slot];
      }
    }
  }
  return survey;
}

absl::StatusOr<MigrationEstimate> EstimateMigration(MapStore& maps, ShardClient& shards,
                                                    const MigrationRequest& request) {
  RETURN_IF_ERROR(maps.Refresh());
  const std::shared_ptr<const ClusterMap> map = maps.Current();
  ASSIGN_OR_RETURN(const std::vector<Move> moves, PlanMoves(*map, request, 0));
  ASSIGN_OR_RETURN(const MigrationSurvey survey, SurveyMoves(shards, *map, moves));
  return survey.estimate;
}

}  // namespace ordex
