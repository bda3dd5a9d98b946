#include "node/node.h"

#include "base/files.h"
#include "cluster/move_scope.h"
#include "index/report/report.h"
#include "index/schema/schema.h"
#include "node/backup.h"
#include "node/log_apply.h"
#include "node/maintenance.h"
#include "node/move_answers.h"
#include "node/personal_fields.h"
#include "node/shard_description.h"
#include "node/shard_reports.h"
#include "node/shard_writer.h"
#include "node/takeover.h"

namespace ordex {

namespace {

// Under a fence. An empty merchant stands for any.
bool IsHeld(const ClusterMap& map, ShardId shard, std::string_view merchant) {
  return merchant.empty() || CoversMerchant(map, *map.move, shard, merchant);
}

int64_t StagingMove(const ClusterMap& map, ShardId shard) {
  return map.move && map.move->phase <= Phase::kFenced &&
                 std::ranges::binary_search(map.move->targets, shard)
             ? map.move->number
             : 0;
}

}  // namespace

struct Node::Slot {
  Shard shard;
  std::optional<ShardWriter> writer;
};

Node::Node(Mode mode, std::string folder, KeyValueStore& storage, MapStore& maps,
           NodeOptions options)
    : mode_(mode),
      folder_(std::move(folder)),
      storage_(storage),
      maps_(maps),
      options_(options),
      cache_(std::make_unique<ResultCache>(options.cache_bytes)),
      readers_("ordex-read", CoreCount()),
      movers_("ordex-move", CoreCount()),
      writers_("ordex-write", (2 * CoreCount()) + 2) {  // They spend much of their time in syncs.
  slots_.Set(std::make_shared<Slots>());
  maintenance_ = std::make_unique<Maintenance>([this] { return shards(); }, maps, options_);
}

Node::~Node() = default;

absl::StatusOr<Shard*> Node::OpenShard(ShardId id) {
  const std::lock_guard lock(open_mutex_);
  const std::shared_ptr<const Slots> known = slots_.Get();
  if (const auto found = known->find(id); found != known->end()) return &found->second->shard;

  auto slot = std::make_shared<Slot>();
  Shard& shard = slot->shard;
  // A dictionary outlives the orders that it was trained on, where an erasure could not reach it.
  const auto scrub = [this](IndexId index, std::string& sample) {
    const std::shared_ptr<const ClusterMap> map = maps_.Current();
    const IndexEntry* entry = map->FindIndex(index);
    sample = entry != nullptr ? BlankPersonalValues(sample, entry->schema->mapping()) : "";
  };
  ASSIGN_OR_RETURN(shard.store,
                   ShardStore::Open(id, fmt::format("{}/shard-{}", folder_, id), storage_, scrub));
  RETURN_IF_ERROR(ReplayLog(shard, *maps_.Current()));
  shard.last_heard.Mark();
  slot->writer.emplace(shard, maps_, writers_, options_,
                       [this, &shard] { maintenance_->Notice(shard); });
  if (mode_ == Mode::kAlone) {
    shard.primary.Set(std::make_shared<Primary>(ShardCopies{.term = 1}, Copy()));
    RETURN_IF_ERROR(TakeOver(shard, shard.primary.Get(), true, maps_)
                        .Get());  // With no followers it never waits.
  }
  auto slots = std::make_shared<Slots>(*known);
  (*slots)[id] = std::move(slot);
  slots_.Set(std::move(slots));
  return &shard;
}

std::vector<Shard*> Node::shards() const {
  std::vector<Shard*> list;
  const std::shared_ptr<const Slots> slots = slots_.Get();
  for (const auto& [id, slot] : *slots) list.push_back(&slot->shard);
  return list;
}

absl::StatusOr<Node::Slot*> Node::FindSlot(const ShardTarget& target) {
  const std::shared_ptr<const Slots> slots = slots_.Get();
  if (const auto found = slots->find(target.shard); found != slots->end())
    return found->second.get();
  if (mode_ == Mode::kInCluster) return NotServing(target.shard);
  RETURN_IF_ERROR(OpenShard(target.shard).status());  // Its cluster has just been added.
  return FindSlot(target);
}

absl::StatusOr<Node::Slot*> Node::FindServing(const ShardTarget& target) {
  if (maps_.Current()->version < target.map_version)
    return Error(Fault::kNotReady, "the node has not seen the latest map");
  ASSIGN_OR_RETURN(Slot * slot, FindSlot(target));
  // Whatever is read after this moment is at least as new as what the lease covered.
  const std::shared_ptr<Primary> primary = slot->shard.primary.Get();
  if (primary == nullptr || !primary->CanServe()) return NotServing(target.shard);
  return slot;
}

absl::StatusOr<Node::Reading> Node::BeginReading(const Shard& shard, const ShardTarget& target,
                                                 bool is_query) const {
  ASSIGN_OR_RETURN(const std::shared_ptr<Index> index, shard.store->FindIndex(target.index));
  Reading reading{index != nullptr ? index->snapshot() : std::make_shared<Snapshot>()};
  // Checked afterwards, so that nothing in the snapshot is newer than the request's plan.
  reading.map = maps_.Current();
  RETURN_IF_ERROR(CheckPlan(target, *reading.map, is_query));
  return reading;
}

Future<absl::StatusOr<std::vector<WriteResult>>> Node::Write(ShardTarget target,
                                                             const WriteRequest& request) {
  return Write(target, request, {});
}

Future<absl::StatusOr<std::vector<WriteResult>>> Node::Write(const ShardTarget& target,
                                                             const WriteRequest& request,
                                                             WriteTicket ticket) {
  absl::StatusOr<Slot*> slot = FindServing(target);
  if (slot.ok() && request.ops.front().kind == WriteOp::Kind::kStage &&
      SpaceAt(folder_).free_bytes < options_.reserved_disk_bytes) {
    slot = Error(Fault::kNoSpace, "the disk of shard {} is full: a move must leave {} MiB free",
                 target.shard, options_.reserved_disk_bytes >> 20);
  }
  if (!slot.ok()) return Future<ShardWriter::Results>::Ready(slot.status());
  // A move must be able to end. A repeat may have been applied, so it cannot be told otherwise.
  if (request.policy.move_attempt == 0 && !ticket.in_doubt_since) {
    if (absl::Status room = storage_.CheckWritable(); !room.ok())
      return Future<ShardWriter::Results>::Ready(std::move(room));
  }
  return (*slot)->writer->Submit(target, request, std::move(ticket));
}

Future<absl::StatusOr<std::vector<StoredOrder>>> Node::Get(ShardTarget target,
                                                           const GetRequest& request) {
  CO_ASSIGN_OR_RETURN(const Slot* slot, FindServing(target));
  CO_ASSIGN_OR_RETURN(Reading reading, BeginReading(slot->shard, target, false));
  const ClusterMap& map = *reading.map;
  if (HasFence(map, target.shard, target.index) &&
      std::ranges::any_of(request.keys, [&](const GetRequest::Key& key) {
        return IsHeld(map, target.shard, key.merchant.value_or(""));
      })) {
    co_return HeldByFence();
  }
  const ReadScope scope{std::move(reading.snapshot), readers_, target};
  const auto is_hidden = [&](RowRef row) {
    return IsHiddenByMove(map, target.shard, target.index, row);
  };
  auto orders = GetFromSnapshot(scope, request, is_hidden);
  co_return co_await orders;
}

absl::StatusOr<Node::Reading> Node::BeginSearching(
    const ShardTarget& target, const std::optional<std::vector<std::string>>& merchants,
    bool is_query) {
  ASSIGN_OR_RETURN(Slot * slot, FindServing(target));
  ASSIGN_OR_RETURN(Reading reading, BeginReading(slot->shard, target, is_query));
  const ClusterMap& map = *reading.map;
  if (HasFence(map, target.shard, target.index) &&
      (!merchants || std::ranges::any_of(*merchants, [&](const std::string& merchant) {
        return IsHeld(map, target.shard, merchant);
      }))) {
    return HeldByFence();
  }
  const Snapshot* const whole = reading.snapshot.get();
  reading.snapshot =
      slot->shard.move_views.Visible(reading.snapshot, map, target.shard, target.index);
  reading.hides_rows = reading.snapshot.get() != whole;
  slot->shard.last_search.Mark();
  return reading;
}

Future<absl::StatusOr<ShardHits>> Node::Search(ShardTarget target, const SearchRequest& request,
                                               Span /*page*/) {
  if (target.pin != 0) {
    CO_ASSIGN_OR_RETURN(Slot * slot, FindServing(target));
    CO_RETURN_IF_ERROR(CheckPlan(target, *maps_.Current(), true));
    CO_ASSIGN_OR_RETURN(ShardPins::View view, slot->shard.pins.Find(target.pin, target.index));
    ReadScope scope{std::move(view.snapshot), readers_, std::move(target), view.first_place};
    auto search = SearchSnapshot(std::move(scope), request);
    co_return co_await search;
  }
  if (!request.is_scan && (request.report != nullptr || !request.cache_scope.empty()))
    co_return co_await Report(target, request);
  CO_ASSIGN_OR_RETURN(Reading reading, BeginSearching(target, request.merchants, true));
  const int64_t staging_move = StagingMove(*reading.map, target.shard);
  ReadScope scope{std::move(reading.snapshot), readers_, std::move(target)};
  if (request.report != nullptr) scope.schema = reading.map->FindIndex(scope.target.index)->schema;
  auto search = SearchSnapshot(std::move(scope), request);
  absl::StatusOr<ShardHits> hits = co_await search;
  // Where its staged rows begin is not known, so the feed will go back to the beginning.
  if (hits.ok()) hits->position.move = staging_move;
  co_return hits;
}

Future<absl::StatusOr<ShardHits>> Node::Report(ShardTarget target, const SearchRequest& request) {
  CO_ASSIGN_OR_RETURN(Slot * slot, FindServing(target));
  const std::shared_ptr<Primary> primary = slot->shard.primary.Get();
  bool hides_rows = false;
  const auto open = [&](IndexId index, const SearchRequest& of) -> absl::StatusOr<ReadScope> {
    target.index = index;
    ASSIGN_OR_RETURN(const Reading reading, BeginSearching(target, of.merchants, true));
    hides_rows |= reading.hides_rows;
    return ReadScope{reading.snapshot, readers_, target, 0, reading.map->FindIndex(index)->schema};
  };
  CO_ASSIGN_OR_RETURN(ReadScope read, open(target.index, request));
  ReportScope scope{std::move(read)};
  for (size_t i = 0; request.report != nullptr && i < request.report->sides.size(); ++i) {
    CO_ASSIGN_OR_RETURN(ReadScope side,
                        open(request.report->sides[i].index, request.report->sides[i].request));
    scope.sides.push_back(std::move(side));
  }
  if (!hides_rows && primary != nullptr && primary == slot->shard.primary.Get()) {
    scope.term = primary->term();
    scope.cache = cache_.get();
    scope.views = &slot->shard.views;
  }
  auto answer = AnswerReport(std::move(scope), request);
  co_return co_await answer;
}

Future<absl::StatusOr<std::vector<Pin>>> Node::HandlePin(ShardTarget target,
                                                         const PinRequest& request) {
  CO_ASSIGN_OR_RETURN(Slot * slot, FindServing(target));
  if (request.action != PinRequest::Action::kOpen) co_return slot->shard.pins.Handle(request);
  std::vector<std::shared_ptr<const Snapshot>> snapshots;
  for (const IndexId index : request.pin.indexes) {
    target.index = index;
    CO_ASSIGN_OR_RETURN(Reading reading, BeginSearching(target, request.merchants, true));
    snapshots.push_back(std::move(reading.snapshot));
  }
  CO_RETURN_IF_ERROR(slot->shard.pins.Open(request.pin, target.shard, std::move(snapshots)));
  co_return std::vector<Pin>();
}

Future<absl::StatusOr<ChangesPage>> Node::ReadChanges(ShardTarget target,
                                                      const ChangesRequest& request) {
  CO_ASSIGN_OR_RETURN(Reading reading, BeginSearching(target, request.merchants, false));
  const ReadScope scope{std::move(reading.snapshot), readers_, target};
  auto read = ReadChangesOf(scope, request, StagingMove(*reading.map, target.shard));
  co_return co_await read;
}

Future<absl::StatusOr<ShardFacts>> Node::Describe(ShardTarget target,
                                                  const DescribeRequest& request) {
  if (target.shard == 0) co_return ShardFacts{.disk = SpaceAt(folder_)};
  co_await ResumeOn(request.with_digest || request.verifies ? movers_ : readers());
  CO_ASSIGN_OR_RETURN(Slot * slot, request.node.empty() ? FindServing(target) : FindSlot(target));
  co_return DescribeShard(slot->shard, maps_, target, request);
}

Future<absl::StatusOr<SegmentPage>> Node::ReadSegments(ShardTarget target, SegmentRead request) {
  co_await ResumeOn(movers_);
  CO_ASSIGN_OR_RETURN(Slot * slot, FindServing(target));
  CO_ASSIGN_OR_RETURN(const ShardPins::View view, slot->shard.pins.Find(target.pin, target.index));
  co_return ReadSegmentPage(*view.snapshot, request);
}

Future<absl::Status> Node::Flush(ShardTarget target) {
  CO_ASSIGN_OR_RETURN(const Slot* slot, FindServing(target));
  co_await ResumeOn(writers_);
  CO_RETURN_IF_ERROR(slot->shard.store->Flush());
  CO_ASSIGN_OR_RETURN(const std::shared_ptr<Index> index,
                      slot->shard.store->FindIndex(target.index));
  if (index != nullptr) {
    co_await ResumeOn(movers_);
    CO_RETURN_IF_ERROR(index->MergeFully());
  }
  co_return storage_.Compact();
}

Future<absl::StatusOr<MoveSurvey>> Node::SurveyMove(ShardTarget target, const Move& move) {
  co_await ResumeOn(movers_);
  CO_ASSIGN_OR_RETURN(const Slot* slot, FindServing(target));
  co_return SurveyShard(slot->shard, *maps_.Current(), move);
}

Future<absl::StatusOr<MovePage>> Node::ReadMove(ShardTarget target, MoveRead request) {
  co_await ResumeOn(movers_);
  CO_ASSIGN_OR_RETURN(Slot * slot, FindServing(target));
  Shard& shard = slot->shard;
  // Waits out the writes that were let in under an older map.
  AsyncMutex::Guard turn = co_await shard.turn.Lock();
  const std::shared_ptr<Primary> primary = shard.primary.Get();
  CO_ASSIGN_OR_RETURN(const Reading reading, BeginReading(shard, target, false));
  const ClusterMap& map = *reading.map;
  // A primary that has been elected but has yet to serve may not have seen this map.
  if (primary == nullptr || !primary->CanServe() ||
      (mode_ == Mode::kInCluster && map.CopiesOf(target.shard).term != primary->term())) {
    co_return NotServing(target.shard);
  }
  turn.reset();
  CO_RETURN_IF_ERROR(CheckAttempt(map, request.attempt));
  co_return ReadMovePage(shard.move_views, *reading.snapshot,
                         {map, *map.move, target.shard, *map.FindIndex(target.index)}, request);
}

Future<absl::StatusOr<ReplicationReply>> Node::Replicate(ShardTarget target, Replication message) {
  if (maps_.Current()->version < target.map_version)
    co_return Error(Fault::kStaleMap, "it has not seen the latest map");
  CO_ASSIGN_OR_RETURN(Slot * slot, FindSlot(target));
  auto received = ReceiveReplication(slot->shard, std::move(message), maps_, options_, writers_);
  const absl::StatusOr<ReplicationReply> reply = co_await received;
  maintenance_->Notice(slot->shard);
  co_return reply;
}

absl::Status Node::FlushAll() {
  for (const Shard* shard : shards()) RETURN_IF_ERROR(shard->store->Flush());
  return storage_.Compact();
}

}  // namespace ordex
