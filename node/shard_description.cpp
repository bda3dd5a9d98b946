#include "node/shard_description.h"

#include "node/shard_digests.h"

namespace ordex {
namespace {

constexpr size_t kPieceBytes = size_t{8} << 20;

}  // namespace

absl::StatusOr<ShardFacts> DescribeShard(const Shard& shard, const MapStore& maps,
                                         const ShardTarget& target,
                                         const DescribeRequest& request) {
  RETURN_IF_ERROR(shard.store->health());
  ShardFacts facts{.seq = shard.store->committed().seq,
                   .purged_seq = shard.store->purged_seq(),
                   .merges = shard.merges,
                   .merged_bytes = shard.merged_bytes};
  if (const auto problem = shard.purge_problem.Get()) facts.purge_problem = *problem;
  std::map<IndexId, std::shared_ptr<const Snapshot>> snapshots;
  for (const auto& [id, index] : shard.store->indexes()) {
    const std::shared_ptr<const Snapshot> snapshot = index->snapshot();
    const std::shared_ptr<const ClusterMap> map = maps.Current();
    // Otherwise the counts of two shards could be from either side of a switch.
    if (request.node.empty() && target.map_version < map->epoch) return StalePlan();
    if (id == kProbeIndex || map->FindIndex(id) == nullptr ||
        (target.index != 0 && target.index != id))
      continue;
    snapshots[id] = snapshot;
    facts.segments += snapshot->segments.size();
    for (const LiveSegment& live : snapshot->segments) {
      facts.dead_rows += live.dead_count;
      facts.bytes += live.segment->bytes().size();
    }
    const std::shared_ptr<const Snapshot> visible =
        shard.move_views.Visible(snapshot, *map, target.shard, id);
    facts.orders += visible->CountOrders();
    CountLargeMerchants(*visible, facts.large_merchants);
  }
  // The slow parts come last, so that the copies take their snapshots at nearly the same seq.
  if (request.verifies) {
    for (const auto& [id, index] : shard.store->indexes()) RETURN_IF_ERROR(index->Verify());
  }
  if (request.with_digest) {
    facts.digest.resize(kDigestParts);
    for (const auto& [id, snapshot] : snapshots) AddToDigest(id, *snapshot, facts.digest);
  }
  return facts;
}

absl::StatusOr<SegmentPage> ReadSegmentPage(const Snapshot& snapshot, SegmentRead request) {
  SegmentPage page;
  if (request.number) {
    if (*request.number >= snapshot.segments.size())
      return Error(Fault::kNotFound, "there is no segment {}", *request.number);
    page.piece = ReadFilePiece(snapshot.segments[*request.number], request.offset, kPieceBytes);
    return page;
  }
  for (const LiveSegment& live : snapshot.segments) {
    SegmentPage::Entry& entry = page.entries.emplace_back(
        FileChecksumOf(live), FileSizeOf(live), live.CountLive({0, live.segment->order_count()}));
    if (live.dead_rows != nullptr) {
      entry.dead_rows.assign(reinterpret_cast<const char*>(live.dead_rows->data()),
                             std::span(*live.dead_rows).size_bytes());
    }
  }
  return page;
}

}  // namespace ordex
