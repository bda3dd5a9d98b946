#include "migration/transfer.h"

#include <numeric>

#include "base/gather.h"
#include "cluster/move_scope.h"

namespace ordex {
namespace {

constexpr size_t kPagesAtOnce = 4;
constexpr uint32_t kReplayPageRows = 5000;

// Worked out anew for each step, as indexes come and go during a move.
template <typename Shards>
std::vector<std::pair<ShardId, IndexId>> PlacesOn(const Shards& shards, const ClusterMap& map) {
  std::vector<std::pair<ShardId, IndexId>> places;
  for (const auto& [name, index] : map.indexes) {
    if (!map.move->Takes(index.id)) continue;
    for (const ShardId shard : shards) places.emplace_back(shard, index.id);
  }
  return places;
}

std::vector<ShardId> SourcesOf(const Move& move) {
  std::vector<ShardId> shards;
  shards.reserve(move.sources.size());
  for (const auto& [shard, source] : move.sources) shards.push_back(shard);
  return shards;
}

}  // namespace

Transfer::Transfer(ShardClient& shards, const Move& move)
    : shards_(shards), attempt_(move.attempt), orders_before_(move.copied_orders) {
  for (const auto& [shard, source] : move.sources) {
    for (const auto& [index, seq] : source.read_seqs) sources_[{shard, index}].read_seq = seq;
  }
}

void Transfer::SaveTo(Move& move) const {
  move.copied_orders = orders_before_;
  for (const auto& [place, stream] : sources_) {
    move.sources[place.first].read_seqs[place.second] = stream.read_seq;
    move.copied_orders += stream.orders;
  }
}

Future<absl::Status> Transfer::Deliver(const ClusterMap& map, Place from, const MovePage& page) {
  const Move& move = *map.move;
  std::map<std::pair<ShardId, WriteOp::Kind>, WriteRequest> requests;
  for (const auto& [to, bytes, hash] : page.parcels) {
    requests[{to, WriteOp::Kind::kStage}].ops.push_back(
        {.kind = WriteOp::Kind::kStage,
         .precondition = {.number = static_cast<int64_t>(hash)},
         .body = bytes});
  }
  for (const StoredOrder& row : page.to_mark) {
    const ShardId to = move.phase > Phase::kFenced
                           ? from.first
                           : DestinationOf(map, move, from.first, true, row.merchant, row.id);
    requests[{to, WriteOp::Kind::kMark}].ops.push_back(
        {.kind = WriteOp::Kind::kMark, .merchant = row.merchant, .id = row.id});
  }
  std::vector<Future<absl::StatusOr<std::vector<WriteResult>>>> writes;
  for (auto& [key, request] : requests) {
    request.policy.move_attempt = attempt_;
    writes.push_back(
        shards_.Write({key.first, move.StagedIn(from.second), page.map_version}, request));
  }
  auto gathered = Gather(std::move(writes));
  CO_ASSIGN_OR_RETURN(const std::vector<std::vector<WriteResult>> answers, co_await gathered);
  for (const std::vector<WriteResult>& results : answers) {
    for (const WriteResult& result : results) CO_RETURN_IF_ERROR(result.status);
  }
  co_return absl::OkStatus();
}

Future<absl::StatusOr<size_t>> Transfer::CarryPage(const ClusterMap& map, Place place,
                                                   Stream& stream, MoveRead request, Tally* tally) {
  const bool is_leaving = request.rows == MoveRead::Rows::kLeaving;
  request.attempt = attempt_;
  request.after_seq = stream.read_seq;
  const ShardTarget target{place.first, place.second, map.version};
  auto read = shards_.ReadMove(target, request);
  CO_ASSIGN_OR_RETURN(const MovePage page, co_await read);
  auto delivered = Deliver(map, place, page);
  CO_RETURN_IF_ERROR(co_await delivered);
  stream.read_seq = page.end_seq;
  stream.orders += page.parcel_orders;
  // However fast the writes come, a copy ends where the shard stood at its start.
  stream.is_done = page.is_last || (is_leaving && tally == nullptr &&
                                    page.end_seq >= map.move->sources.at(place.first).start_seq);
  if (tally != nullptr) *tally = page.tally;
  co_return page.parcel_rows + page.to_mark.size();
}

absl::StatusOr<Transfer::Progress> Transfer::Advance(const ClusterMap& map,
                                                     const std::vector<Place>& places,
                                                     Streams& streams, MoveRead request) {
  std::vector<Future<absl::StatusOr<size_t>>> pages;
  for (const Place& place : places) {
    Stream& stream = streams[place];
    if (!stream.is_done && pages.size() < kPagesAtOnce)
      pages.push_back(CarryPage(map, place, stream, request, nullptr));
  }
  ASSIGN_OR_RETURN(const std::vector<size_t> rows, Gather(std::move(pages)).Get());
  return Progress{std::reduce(rows.begin(), rows.end()), rows.empty()};
}

absl::StatusOr<Transfer::Progress> Transfer::Copy(const ClusterMap& map, uint32_t page_rows) {
  return Advance(map, PlacesOn(SourcesOf(*map.move), map), sources_, {.limit = page_rows});
}

absl::StatusOr<Transfer::Progress> Transfer::CleanUp(const ClusterMap& map, uint32_t page_rows) {
  const Move& move = *map.move;
  std::vector<ShardId> shards = move.phase == Phase::kReleasing ? SourcesOf(move) : move.targets;
  // One that has never had a node has nothing, and must not hold up an abort.
  std::erase_if(shards,
                [&](ShardId shard) { return !map.nodes.empty() && map.CopiesOf(shard).term == 0; });
  if (move.rebuilt) return Progress{.is_done = true};  // The nodes drop the index that has lost.
  return Advance(map, PlacesOn(shards, map), left_over_,
                 {.rows = MoveRead::Rows::kLeftOver, .limit = page_rows});
}

Future<absl::StatusOr<Tally>> Transfer::Drain(const ClusterMap& map, Place place, Stream& stream) {
  const MoveRead request{.limit = kReplayPageRows, .tally_after = stream.verified_seq};
  Tally tally;
  do {
    auto carried = CarryPage(map, place, stream, request, &tally);
    CO_RETURN_IF_ERROR((co_await carried).status());
  } while (!stream.is_done);
  stream.verified_seq = stream.read_seq;
  co_return tally;
}

absl::StatusOr<uint64_t> Transfer::ReplayAndVerify(const ClusterMap& map) {
  const Move& move = *map.move;
  std::vector<Future<absl::StatusOr<Tally>>> drains;
  for (const Place& place : PlacesOn(SourcesOf(move), map))
    drains.push_back(Drain(map, place, sources_[place]));
  ASSIGN_OR_RETURN(const std::vector<Tally> tallies, Gather(std::move(drains)).Get());
  Tally sent;
  for (const Tally& tally : tallies) sent.Add(tally);

  const std::vector<Place> places = PlacesOn(move.targets, map);
  std::vector<Future<absl::StatusOr<MovePage>>> reads;
  reads.reserve(places.size());
  for (const Place& place : places) {
    reads.push_back(shards_.ReadMove({place.first, move.StagedIn(place.second), map.version},
                                     {.rows = MoveRead::Rows::kStaged,
                                      .attempt = attempt_,
                                      .tally_after = targets_[place].verified_seq}));
  }
  ASSIGN_OR_RETURN(const std::vector<MovePage> pages, Gather(std::move(reads)).Get());
  Tally staged;
  for (size_t i = 0; i < places.size(); ++i) {
    staged.Add(pages[i].tally);
    targets_[places[i]].verified_seq = pages[i].end_seq;
  }
  if (sent == staged) return sent.count;
  return Error(Fault::kDamaged,
               "the copy differs from its source: {} orders with the digest {:016x}, against {} "
               "with {:016x}",
               staged.count, staged.digest, sent.count, sent.digest);
}

}  // namespace ordex
