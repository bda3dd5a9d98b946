#include "node/maintenance.h"

#include <pthread.h>

#include "base/half_the_cores.h"
#include "base/log.h"
#include "cluster/migration_edits.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 200ms;
constexpr auto kPauseAfterFailure = 5s;
constexpr auto kSearchedLately = 3s;
constexpr size_t kQuietWidth = 2;
constexpr size_t kSearchedWidth = 4;
constexpr size_t kLoadingTailWidth = 96;  // So that a flush usually comes first.
constexpr size_t kLoadingFileWidth = 12;

}  // namespace

Maintenance::Maintenance(ShardLister list_shards, const MapStore& maps, const NodeOptions& options)
    : list_shards_(std::move(list_shards)), maps_(maps), options_(options) {
  Start(tails_, "ordex-tail", &Maintenance::CompactTails);
  Start(flushes_, "ordex-flush", &Maintenance::Flush);
  Start(merges_, "ordex-merge", &Maintenance::MergeFiles);
  Start(views_, "ordex-view", &Maintenance::KeepViewsUp);
}

Maintenance::~Maintenance() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  for (Lane* lane : {&tails_, &flushes_, &merges_, &views_}) {
    lane->wake.notify_one();
    lane->thread.join();
  }
}

void Maintenance::Start(Lane& lane, const char* name,
                        absl::StatusOr<bool> (Maintenance::*work)(Shard&)) {
  lane.thread = std::thread([this, &lane, name, work] {
    pthread_setname_np(pthread_self(), name);

    while (!stopping_) {
      bool worked = false;
      bool failed = false;
      const HalfTheCores confined(IsThrottlingMove(*maps_.Current()));
      for (Shard* shard : list_shards_()) {
        const absl::StatusOr<bool> result = (this->*work)(*shard);
        if (stopping_) return;
        if (!result.ok())
          Log(Severity::kError, "shard {}: {}", shard->store->id(), MessageOf(result.status()));
        failed |= !result.ok();
        worked |= result.value_or(false);
      }
      std::unique_lock lock(mutex_);
      if (failed) lane.wake.wait_for(lock, kPauseAfterFailure, [this] { return stopping_.load(); });
      if (!worked) lane.wake.wait_for(lock, kTick, [&] { return stopping_ || lane.has_work; });
      lane.has_work = false;
    }
  });
}

void Maintenance::Wake(Lane& lane) {
  const std::lock_guard lock(mutex_);
  lane.has_work = true;
  lane.wake.notify_one();
}

void Maintenance::Notice(const Shard& shard) {
  if (shard.store->unflushed_bytes() >= options_.flush_bytes) Wake(flushes_);
  const size_t width = MergeWidth(shard, kLoadingTailWidth);
  for (const auto& [id, index] : shard.store->indexes()) {
    if (index->WouldCompactTail(width)) return Wake(tails_);
  }
}

size_t Maintenance::MergeWidth(const Shard& shard, size_t when_only_written) const {
  // What a move is staging no search looks at yet, and markers none ever does.
  if (shard.last_move_write.IsWithin(kSearchedLately))
    return std::min(when_only_written, kLoadingFileWidth);
  if (!shard.last_write.IsWithin(options_.settle_after)) return kQuietWidth;
  return shard.last_search.IsWithin(kSearchedLately) ? kSearchedWidth : when_only_written;
}

bool Maintenance::IsColdAndQuiet(const Shard& shard) const {
  const std::shared_ptr<const ClusterMap> map = maps_.Current();
  return !shard.last_write.IsWithin(options_.settle_after) && !map->move &&
         map->ClusterOf(shard.store->id()).second.tier == Tier::kCold;
}

absl::StatusOr<bool> Maintenance::CompactTails(Shard& shard) {
  bool worked = false;
  for (const auto& [id, index] : shard.store->indexes()) {
    worked |= index->CompactTail(MergeWidth(shard, kLoadingTailWidth));
  }
  return worked;
}

absl::StatusOr<bool> Maintenance::Flush(Shard& shard) {
  const std::shared_ptr<const ClusterMap> map = maps_.Current();
  if (!map->move) shard.move_views.Forget();
  shard.pins.DropExpired();
  RETURN_IF_ERROR(shard.store->DropDeletedIndexes(*map));
  const size_t bytes = shard.store->unflushed_bytes();
  // What an archive has just brought is packed only once it is in a file.
  const bool is_due = bytes >= options_.flush_bytes ||
                      !shard.last_write.IsWithin(options_.flush_after) ||
                      (bytes >= options_.flush_bytes / 16 && IsColdAndQuiet(shard));
  if (bytes == 0 || !is_due) return false;
  RETURN_IF_ERROR(shard.store->Flush());
  Wake(merges_);
  return true;
}

absl::StatusOr<bool> Maintenance::MergeFiles(Shard& shard) {
  auto allowed_at = std::chrono::steady_clock::now();
  const auto pace = [&](size_t bytes) {
    shard.merged_bytes += bytes;
    allowed_at += std::chrono::nanoseconds(1s) * bytes / options_.merge_bytes_per_second;
    std::this_thread::sleep_until(allowed_at);
    return stopping_ ? Error(Fault::kUnavailable, "the node is stopping") : absl::OkStatus();
  };
  const std::shared_ptr<const ClusterMap> map = maps_.Current();
  if (const auto due = map->purge_seqs.find(shard.store->id());
      due != map->purge_seqs.end() && shard.store->purged_seq() < due->second &&
      shard.store->committed().seq >= due->second) {
    RETURN_IF_ERROR(shard.store->DropDeletedIndexes(*map));
    shard.pins.DropAll();  // They would still show what was erased.
    const absl::Status purged = shard.store->Purge(pace);
    shard.purge_problem.Set(std::make_shared<std::string>(MessageOf(purged)));
    RETURN_IF_ERROR(purged);
  }
  bool worked = false;
  for (const auto& [id, index] : shard.store->indexes()) {
    ASSIGN_OR_RETURN(const bool merged,
                     index->MergeFiles(MergeWidth(shard, kLoadingFileWidth), pace));
    worked |= merged;
    shard.merges += merged ? 1 : 0;
    if (merged || !IsColdAndQuiet(shard)) continue;
    ASSIGN_OR_RETURN(const bool packed, index->PackDensely(pace));
    worked |= packed;
  }
  return worked;
}

absl::StatusOr<bool> Maintenance::KeepViewsUp(Shard& shard) {
  const std::shared_ptr<Primary> primary = shard.primary.Get();
  shard.views.KeepUp(maps_, primary != nullptr ? primary->term() : 0, [&](IndexId id) {
    const std::shared_ptr<Index> index = shard.store->FindIndex(id).value_or(nullptr);
    std::shared_ptr<const Snapshot> latest =
        index != nullptr ? index->snapshot() : std::make_shared<Snapshot>();
    // A copy that has stopped being the primary may be emptied.
    return primary == shard.primary.Get() && maps_.Current()->FindIndex(id) != nullptr ? latest
                                                                                       : nullptr;
  });
  return false;  // The writes of a whole tick are cheaper to follow at once.
}

absl::Status MakeRoom(ShardStore& store, const NodeOptions& options) {
  constexpr size_t kMaxSegments = 200;  // Every write looks its id up in each.
  for (const auto& [id, index] : store.indexes()) {
    if (index->snapshot()->segments.size() > kMaxSegments) index->CompactTail(kQuietWidth);
  }
  if (store.unflushed_bytes() < options.flush_bytes * options.stall_factor) return absl::OkStatus();
  return Reclassify(store.Flush(), Fault::kUnavailable);
}

}  // namespace ordex
