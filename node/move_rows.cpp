#include "node/move_rows.h"

#include "cluster/move_scope.h"
#include "index/schema/schema.h"

namespace ordex {

int64_t MoveSide::last_leaving_seq() const {
  // After any other move, the source gets no more writes for those keys.
  if (move.kind != MoveKind::kArchive || !has_switched()) return kHighest;
  const std::map<IndexId, int64_t>& read_seqs = move.sources.at(shard).read_seqs;
  const auto found = read_seqs.find(index.id);
  return found == read_seqs.end() ? 0 : found->second;
}

LeavingRows::LeavingRows(const MoveSide& side, const Segment& segment)
    : side_(side),
      segment_(segment),
      is_order_index_(side.index.schema->is_order_index()),
      merchants_(*segment.Find(kMerchantColumn)),
      times_(segment.Find(segment.time_ref())) {
  const Field* status =
      side.move.statuses.empty() ? nullptr : side.index.schema->Find(kStatusField);
  if (status != nullptr) statuses_ = segment.Find(status->column);
  if (statuses_ == nullptr) return;
  for (const std::string& wanted : side.move.statuses) {
    if (const auto code = statuses_->dictionary().Find(wanted)) status_codes_.push_back(*code);
  }
}

bool LeavingRows::Covers(uint32_t row) {
  const auto& [map, move, shard, index] = side_;
  if (!is_order_index_) {
    // Nothing in a plain index is archived, so its markers are of no use elsewhere.
    return segment_.PresenceOf(row) != Presence::kMarker &&
           DestinationOf(map, move, shard, false, segment_.RoutingOf(row), segment_.IdOf(row)) != 0;
  }
  if (const uint64_t merchant = merchants_.codes()[row]; merchant != last_merchant_) {
    last_merchant_ = merchant;
    covers_last_merchant_ = CoversMerchant(map, move, shard, segment_.MerchantOf(row));
  }
  return covers_last_merchant_ &&
         (move.kind != MoveKind::kMerchant ||
          DestinationOf(map, move, shard, true, move.merchant, segment_.IdOf(row)) != 0);
}

bool LeavingRows::Matches(uint32_t row) const {
  const Move& move = side_.move;
  if (move.kind != MoveKind::kArchive) return true;
  if (row >= segment_.order_count() || times_ == nullptr ||
      times_->FirstOr(row, kHighest) >= move.before)
    return false;
  if (move.statuses.empty()) return true;
  const Span entries = statuses_ != nullptr ? statuses_->Entries(row) : Span();
  for (uint32_t entry = entries.begin; entry < entries.end; ++entry) {
    if (std::ranges::find(status_codes_, statuses_->codes()[entry]) != status_codes_.end())
      return true;
  }
  return false;
}

bool IsHiddenByMove(const ClusterMap& map, ShardId shard, IndexId index, RowRef row) {
  if (!map.move) return false;
  const MoveSide side{map, *map.move, shard, *map.FindIndex(index)};
  if (!side.may_hide()) return false;
  const Segment& segment = *row.segment;
  if (!side.has_switched()) return segment.NumberOf(kMoveColumn, row.row) == side.move.number;
  return segment.NumberOf(kSeqColumn, row.row) <= side.last_leaving_seq() &&
         LeavingRows(side, segment).Selects(row.row);
}

}  // namespace ordex
