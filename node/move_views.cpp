#include "node/move_views.h"

namespace ordex {
namespace {

template <typename Predicate>
RowBits RowsWhere(const Segment& segment, Predicate holds) {
  RowBits bits((segment.row_count() + 63) / 64);
  bool has_any = false;
  for (uint32_t row = 0; row < segment.row_count(); ++row) {
    if (!holds(row)) continue;
    bits[row / 64] |= uint64_t{1} << (row % 64);
    has_any = true;
  }
  return has_any ? bits : RowBits();
}

bool Has(const RowBits& bits, uint32_t row) {
  return !bits.empty() && ((bits[row / 64] >> (row % 64)) & 1) != 0;
}

}  // namespace

RowBits MoveViews::Judge(Part part, const LiveSegment& live, const MoveSide& side) {
  const Segment& segment = *live.segment;
  if (part == Part::kStaged) {
    const Column* moves = segment.Find(kMoveColumn);
    if (moves == nullptr || !moves->CodesBetween(side.move.number, side.move.number)) return {};
    return RowsWhere(segment,
                     [&](uint32_t row) { return moves->FirstOr(row, 0) == side.move.number; });
  }
  LeavingRows rows(side, segment);
  if (part == Part::kSelected)
    return RowsWhere(segment, [&](uint32_t row) { return rows.Selects(row); });

  const std::shared_ptr<const RowBits> selected = BitsOf(Part::kSelected, live, side);
  const Column& seqs = *segment.Find(kSeqColumn);
  const int64_t newest = seqs.Decode(seqs.max_code());
  if (part == Part::kLeaving) {
    const int64_t last = side.last_leaving_seq();
    if (newest <= last) return *selected;
    return RowsWhere(
        segment, [&](uint32_t row) { return Has(*selected, row) && seqs.ValueAt(row) <= last; });
  }
  const int64_t start = side.move.sources.at(side.shard).start_seq;
  if (side.move.kind != MoveKind::kArchive || newest <= start) return *selected;
  return RowsWhere(segment, [&](uint32_t row) {
    return Has(*selected, row) || (seqs.ValueAt(row) > start && rows.Covers(row) &&
                                   segment.PresenceOf(row) != Presence::kMarker);
  });
}

std::shared_ptr<const RowBits> MoveViews::BitsOf(Part part, const LiveSegment& live,
                                                 const MoveSide& side) {
  if (part == Part::kHidden) part = side.has_switched() ? Part::kLeaving : Part::kStaged;
  const std::tuple key(side.move.number, part == Part::kLeaving && side.has_switched(), part,
                       live.segment.get());
  std::unique_lock lock(mutex_);
  if (const auto known = verdicts_.find(key);
      known != verdicts_.end() && !known->second.segment.expired())
    return known->second.bits;
  lock.unlock();
  auto bits = std::make_shared<const RowBits>(Judge(part, live, side));
  lock.lock();
  std::erase_if(verdicts_, [&](const auto& entry) {
    return std::get<0>(entry.first) < side.move.number || entry.second.segment.expired();
  });
  verdicts_[key] = {live.segment, bits};
  return bits;
}

std::shared_ptr<const Snapshot> MoveViews::Visible(std::shared_ptr<const Snapshot> snapshot,
                                                   const ClusterMap& map, ShardId shard,
                                                   IndexId index) {
  if (!map.move) return snapshot;
  const MoveSide side{map, *map.move, shard, *map.FindIndex(index)};
  if (!side.may_hide()) return snapshot;
  std::unique_lock lock(mutex_);
  if (const View& last = views_[index];
      last.whole == snapshot && last.phase_since == side.move.phase_since)
    return last.visible;
  lock.unlock();
  auto visible = std::make_shared<Snapshot>(Snapshot{.seq = snapshot->seq});
  for (const LiveSegment& live : snapshot->segments) {
    LiveSegment rest = live.Without(*BitsOf(Part::kHidden, live, side));
    if (rest.live_count() > 0) visible->segments.push_back(std::move(rest));
  }
  View view{side.move.phase_since, std::move(snapshot), visible};
  lock.lock();
  std::swap(views_[index], view);
  lock.unlock();  // Before the old view goes, which may unmap files.
  return visible;
}

Snapshot MoveViews::Only(Part part, const Snapshot& snapshot, const MoveSide& side) {
  Snapshot cut{.seq = snapshot.seq};
  for (const LiveSegment& live : snapshot.segments) {
    const std::shared_ptr<const RowBits> bits = BitsOf(part, live, side);
    if (!bits->empty()) cut.segments.push_back(live.Only(*bits));
  }
  return cut;
}

void MoveViews::Forget() {
  const std::lock_guard lock(mutex_);
  verdicts_.clear();
  views_.clear();
}

}  // namespace ordex
