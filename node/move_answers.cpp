#include "node/move_answers.h"

#include "base/half_the_cores.h"
#include "base/hash.h"
#include "cluster/migration_edits.h"
#include "cluster/move_scope.h"
#include "cluster/routing.h"
#include "index/schema/schema.h"
#include "index/store/changed_rows.h"
#include "index/store/parcel.h"
#include "node/shard_digests.h"

namespace ordex {
namespace {

constexpr size_t kMaxPageBytes = size_t{16} << 20;  // Of unpacked sources.

void SurveySegment(const LiveSegment& live, const MoveSide& side, MoveSurvey& survey) {
  const Segment& segment = *live.segment;
  const bool is_order_index = side.index.schema->is_order_index();
  LeavingRows rows(side, segment);
  uint64_t count = 0;
  live.ForEachLiveRow([&](uint32_t row) {
    if (row >= segment.order_count() || !rows.Selects(row)) return;
    const std::string_view routing =
        is_order_index ? segment.MerchantOf(row) : segment.RoutingOf(row);
    ++survey.orders_by_slot[routing.empty() ? SlotOf(segment.IdOf(row)) : SlotOf(routing)];
    ++count;
  });
  if (count > 0) survey.bytes += segment.bytes().size() * count / segment.order_count();
}

Tally TallyOf(const Snapshot& rows, int64_t after_seq) {
  Tally tally;
  std::string source;
  for (const LiveSegment& live : rows.segments) {
    tally.count += live.CountLive({0, live.segment->order_count()});
    const Column& seqs = *live.segment->Find(kSeqColumn);
    const std::optional<Column::CodeRange> codes = seqs.CodesBetween(after_seq + 1, kHighest);
    if (!codes) continue;
    live.ForEachWindow({0, live.segment->row_count()}, [&](RowSet& window) {
      seqs.KeepRows(window, *codes);
      window.ForEach(
          [&](uint32_t row) { tally.digest += DigestOfRow({live.segment.get(), row}, source); });
    });
  }
  return tally;
}

}  // namespace

absl::Status CheckAttempt(const ClusterMap& map, uint64_t attempt) {
  if (map.move && map.move->attempt == attempt) return absl::OkStatus();
  return Error(Fault::kStaleMap, "the move has ended, or has another runner");
}

absl::StatusOr<MoveSurvey> SurveyShard(const Shard& shard, const ClusterMap& map,
                                       const Move& move) {
  RETURN_IF_ERROR(shard.store->health());

  MoveSurvey survey{.seq = shard.store->committed().seq};
  for (const auto& [id, index] : shard.store->indexes()) {
    const IndexEntry* entry = map.FindIndex(id);
    if (entry == nullptr || !move.Takes(id)) continue;
    const std::shared_ptr<const Snapshot> snapshot =
        shard.move_views.Visible(index->snapshot(), map, shard.store->id(), id);
    for (const LiveSegment& live : snapshot->segments)
      SurveySegment(live, {map, move, shard.store->id(), *entry}, survey);
  }
  return survey;
}

absl::StatusOr<MovePage> ReadMovePage(MoveViews& views, const Snapshot& snapshot,
                                      const MoveSide& side, const MoveRead& request) {
  using Part = MoveViews::Part;
  const HalfTheCores confined(IsThrottlingMove(side.map) && side.move.phase != Phase::kFenced);
  MovePage page{.end_seq = std::max(snapshot.seq, request.after_seq),
                .is_last = true,
                .map_version = side.map.version};
  if (request.rows == MoveRead::Rows::kStaged) {
    page.tally =
        TallyOf(views.Only(Part::kStaged, snapshot, side), request.tally_after.value_or(0));
    return page;
  }
  const bool is_left_over = request.rows == MoveRead::Rows::kLeftOver;
  const Snapshot rows = views.Only(is_left_over ? Part::kHidden : Part::kToReplay, snapshot, side);
  std::map<ShardId, std::vector<RowRef>> leaving;
  size_t count = 0;
  size_t bytes = 0;
  for (const auto& [seq, row] : RowsChangedAfter(rows, request.after_seq, request.limit)) {
    const Segment& segment = *row.segment;
    // Only an archive replays rows that stay, and only those that have changed since its start.
    if (is_left_over || (seq > side.move.sources.at(side.shard).start_seq &&
                         !LeavingRows(side, segment).Selects(row.row))) {
      page.to_mark.push_back(ReadOrder(row, false));
    } else {
      const bool is_order_index = side.index.schema->is_order_index();
      leaving[DestinationOf(
                  side.map, side.move, side.shard, is_order_index,
                  is_order_index ? segment.MerchantOf(row.row) : segment.RoutingOf(row.row),
                  segment.IdOf(row.row))]
          .push_back(row);
      ++page.parcel_rows;
      page.parcel_orders += row.row < segment.order_count() ? 1 : 0;
      bytes += segment.SourceOf(row.row).size();
    }
    if (bytes < kMaxPageBytes && ++count < request.limit) continue;
    page.end_seq = seq;
    page.is_last = false;
    break;
  }
  for (auto& [to, refs] : leaving) {
    ASSIGN_OR_RETURN(std::string parcel,
                     side.move.rebuilt
                         ? RebuildParcel(refs, *side.move.rebuilt->schema, side.move.number)
                         : CutParcel(std::move(refs), side.move.number));
    const uint64_t hash = StableHash(parcel);
    page.parcels.push_back({to, std::move(parcel), hash});
  }
  if (page.is_last && request.tally_after)
    page.tally = TallyOf(views.Only(Part::kLeaving, snapshot, side), *request.tally_after);
  return page;
}

}  // namespace ordex
