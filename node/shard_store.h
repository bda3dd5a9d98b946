#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "index/store/index.h"
#include "node/shard_log.h"

namespace ordex {

// What one shard keeps: its log, and its part of each index. Thread-safe, but it takes one writer
// at a time, who appends a record and then commits it.
class ShardStore {
 public:
  using SampleScrubber = std::function<void(IndexId, std::string& sample)>;

  // Opens the indexes as of their last flush; ReplayLog() brings them up to date. An index with a
  // damaged segment does not fail this call, but every use of it.
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<ShardStore>> Open(ShardId id,
                                                                        std::string folder,
                                                                        KeyValueStore& storage,
                                                                        SampleScrubber scrub);

  [[nodiscard]] ShardId id() const { return id_; }
  [[nodiscard]] ShardLog& log() { return log_; }

  // Null if the shard has nothing of that index yet.
  [[nodiscard]] absl::StatusOr<std::shared_ptr<Index>> FindIndex(IndexId id) const;
  [[nodiscard]] absl::StatusOr<std::shared_ptr<Index>> FindOrCreateIndex(IndexId id);
  // Those that opened.
  [[nodiscard]] std::map<IndexId, std::shared_ptr<Index>> indexes() const;
  // The first damage found in any of them.
  [[nodiscard]] absl::Status health() const;

  [[nodiscard]] LogPosition committed() const;
  // How much of the log a restart would replay.
  [[nodiscard]] size_t unflushed_bytes() const { return unflushed_bytes_; }
  // Call when every index has the writes up to `end`, which ends a record.
  void MarkCommitted(LogPosition end, size_t record_bytes);

  // Flushes every index, and trims the log.
  [[nodiscard]] absl::Status Flush();
  // Leaves nothing in any file of what committed writes have replaced, and raises purged_seq().
  [[nodiscard]] absl::Status Purge(const Pacer& pace);
  [[nodiscard]] int64_t purged_seq() const { return purged_seq_; }
  // Removes the files of the indexes that `map` has deleted.
  [[nodiscard]] absl::Status DropDeletedIndexes(const ClusterMap& map);
  // Removes everything, and leaves an empty shard.
  [[nodiscard]] absl::Status Clear();

 private:
  using Slot = absl::StatusOr<std::shared_ptr<Index>>;

  ShardStore(ShardId id, std::string folder, KeyValueStore& storage, SampleScrubber scrub)
      : id_(id), folder_(std::move(folder)), scrub_(std::move(scrub)), log_(storage, id) {}
  [[nodiscard]] std::string FolderOf(IndexId id) const;
  Slot OpenIndex(IndexId id, std::string_view manifest);

  const ShardId id_;
  const std::string folder_;
  const SampleScrubber scrub_;
  ShardLog log_;
  std::atomic<int64_t> purged_seq_ = 0;

  std::atomic<size_t> unflushed_bytes_ = 0;
  std::mutex flush_mutex_;  // Held for a whole Flush() or drop. Guards `trimmed_seq_`.
  int64_t trimmed_seq_ = 0;
  mutable std::mutex mutex_;  // Guards the members below.
  LogPosition committed_;
  std::map<IndexId, Slot> indexes_;
};

}  // namespace ordex
