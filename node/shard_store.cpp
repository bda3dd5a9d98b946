#include "node/shard_store.h"

#include "base/files.h"
#include "base/log.h"
#include "base/text.h"

namespace ordex {
namespace {

constexpr std::string_view kIndexFolderPrefix = "index-";

}  // namespace

absl::StatusOr<std::unique_ptr<ShardStore>> ShardStore::Open(ShardId id, std::string folder,
                                                             KeyValueStore& storage,
                                                             SampleScrubber scrub) {
  std::unique_ptr<ShardStore> store(
      new ShardStore(id, std::move(folder), storage, std::move(scrub)));
  ASSIGN_OR_RETURN(store->purged_seq_, store->log_.Purged());
  ASSIGN_OR_RETURN(store->committed_, store->log_.Trimmed());
  store->trimmed_seq_ = store->committed_.seq;
  ASSIGN_OR_RETURN(auto manifests, store->log_.LoadManifests());
  // A folder without a manifest is left from a crash during a first flush, or during a drop.
  for (const std::string_view name : ListFolder(store->folder_)) {
    if (!name.starts_with(kIndexFolderPrefix)) continue;
    if (const auto index = ParseNumber<IndexId>(name.substr(kIndexFolderPrefix.size())))
      manifests.try_emplace(*index);
  }
  for (const auto& [index, manifest] : manifests) {
    const Slot& slot = store->indexes_[index] = store->OpenIndex(index, manifest);
    if (!slot.ok()) Log(Severity::kError, "shard {}: {}", id, MessageOf(slot.status()));
  }
  return store;
}

std::string ShardStore::FolderOf(IndexId id) const {
  return fmt::format("{}/{}{}", folder_, kIndexFolderPrefix, id);
}

ShardStore::Slot ShardStore::OpenIndex(IndexId id, std::string_view manifest) {
  return Index::Open(
      FolderOf(id), manifest,
      [this, id](std::string_view next) { return log_.SaveManifest(id, next); },
      std::bind_front(scrub_, id));
}

absl::StatusOr<std::shared_ptr<Index>> ShardStore::FindIndex(IndexId id) const {
  const std::lock_guard lock(mutex_);
  const auto found = indexes_.find(id);
  if (found == indexes_.end()) return nullptr;
  if (found->second.ok()) RETURN_IF_ERROR((*found->second)->health());
  return found->second;
}

absl::StatusOr<std::shared_ptr<Index>> ShardStore::FindOrCreateIndex(IndexId id) {
  ASSIGN_OR_RETURN(std::shared_ptr<Index> index, FindIndex(id));
  if (index != nullptr) return index;
  ASSIGN_OR_RETURN(index, OpenIndex(id, {}));
  const std::lock_guard lock(mutex_);
  return indexes_[id] = index;
}

std::map<IndexId, std::shared_ptr<Index>> ShardStore::indexes() const {
  const std::lock_guard lock(mutex_);
  std::map<IndexId, std::shared_ptr<Index>> opened;
  for (const auto& [id, slot] : indexes_) {
    if (slot.ok()) opened[id] = *slot;
  }
  return opened;
}

absl::Status ShardStore::health() const {
  const std::lock_guard lock(mutex_);
  for (const auto& [id, slot] : indexes_)
    RETURN_IF_ERROR(slot.ok() ? (*slot)->health() : slot.status());
  return absl::OkStatus();
}

LogPosition ShardStore::committed() const {
  const std::lock_guard lock(mutex_);
  return committed_;
}

void ShardStore::MarkCommitted(LogPosition end, size_t record_bytes) {
  const std::lock_guard lock(mutex_);
  committed_ = end;
  unflushed_bytes_ += record_bytes;
}

absl::Status ShardStore::Flush() {
  const std::lock_guard lock(flush_mutex_);
  const size_t bytes = unflushed_bytes_;
  const LogPosition end = committed();
  for (const auto& [id, index] : indexes()) RETURN_IF_ERROR(index->Flush());
  // An index that is damaged will need its part of the log once its files are restored.
  if (end.seq > trimmed_seq_ && health().ok()) {
    RETURN_IF_ERROR(log_.TrimThrough(end));
    trimmed_seq_ = end.seq;
  }
  unflushed_bytes_ -= bytes;
  return absl::OkStatus();
}

absl::Status ShardStore::Purge(const Pacer& pace) {
  RETURN_IF_ERROR(health());
  const int64_t seq = committed().seq;
  RETURN_IF_ERROR(Flush());
  for (const auto& [id, index] : indexes()) RETURN_IF_ERROR(index->DropDeadRows(pace));
  RETURN_IF_ERROR(log_.PurgeThrough(seq));
  purged_seq_ = seq;
  return absl::OkStatus();
}

absl::Status ShardStore::DropDeletedIndexes(const ClusterMap& map) {
  const std::lock_guard flush_lock(flush_mutex_);
  std::map<IndexId, Slot> deleted;
  {
    const std::lock_guard lock(mutex_);
    for (auto at = indexes_.begin(); at != indexes_.end();) {
      const auto entry = at++;
      if (entry->first < map.next_index_id && map.FindIndex(entry->first) == nullptr)
        deleted.insert(indexes_.extract(entry));
    }
  }
  for (const auto& [id, slot] : deleted) {
    if (slot.ok()) (*slot)->Close();
    RETURN_IF_ERROR(log_.EraseManifest(id));
    Discard(FolderOf(id));
  }
  return absl::OkStatus();
}

absl::Status ShardStore::Clear() {
  const std::lock_guard flush_lock(flush_mutex_);
  for (const auto& [id, index] : indexes()) index->Close();
  // If this fails, the closed indexes can no longer flush, and the log must not be trimmed for
  // them.
  trimmed_seq_ = kHighest;
  RETURN_IF_ERROR(log_.Clear());
  Discard(folder_);
  const std::lock_guard lock(mutex_);
  indexes_.clear();
  committed_ = {};
  purged_seq_ = 0;
  trimmed_seq_ = 0;
  unflushed_bytes_ = 0;
  return absl::OkStatus();
}

}  // namespace ordex
