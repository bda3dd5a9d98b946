#pragma once

#include <absl/functional/function_ref.h>

#include <map>
#include <string>

#include "base/key_value_store.h"
#include "cluster/cluster_map.h"
#include "node/log_record.h"

namespace ordex {

// One shard's part of the node's RocksDB: the log of writes that are not yet in segment files,
// and the manifest of each index. Every change is synced. Thread-safe.
class ShardLog {
 public:
  ShardLog(KeyValueStore& storage, ShardId shard);

  // Replaces any record that follows the same seq: one that was never committed.
  [[nodiscard]] absl::Status Append(const LogRecord& record);
  [[nodiscard]] absl::Status Erase(const LogRecord& record);
  [[nodiscard]] absl::Status Replay(
      int64_t after_seq, absl::FunctionRef<absl::Status(std::string_view record)> visit) const;

  // Drops the records up to `end`, which must be the end of one.
  [[nodiscard]] absl::Status TrimThrough(LogPosition end);
  // The last position given to TrimThrough(), or zero.
  [[nodiscard]] absl::StatusOr<LogPosition> Trimmed() const;
  // Has RocksDB drop the trimmed records from its files, and then notes `seq` for Purged().
  [[nodiscard]] absl::Status PurgeThrough(int64_t seq);
  [[nodiscard]] absl::StatusOr<int64_t> Purged() const;
  // Erases all of it, manifests too, in one step.
  [[nodiscard]] absl::Status Clear();

  [[nodiscard]] absl::StatusOr<std::map<IndexId, std::string>> LoadManifests() const;
  [[nodiscard]] absl::Status SaveManifest(IndexId index, std::string_view manifest);
  [[nodiscard]] absl::Status EraseManifest(IndexId index);

 private:
  enum class Kind : char { kRecord = 'L', kManifest = 'M', kPurged = 'P', kTrimmed = 'T' };
  [[nodiscard]] std::string KeyOf(Kind kind, uint64_t number) const;

  KeyValueStore& storage_;
  ShardId shard_;
};

}  // namespace ordex
