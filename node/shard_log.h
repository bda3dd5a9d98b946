#pragma once

#include <absl/functional/function_ref.h>

#include <map>
#include <string>

#include "base/key_value_store.h"
#include "cluster/cluster_map.h"

namespace ordex {

// One shard's part of the node's RocksDB: the log of writes that are not yet in segment files,
// and the manifest of each index. Every change is synced. Thread-safe.
class ShardLog {
 public:
  ShardLog(KeyValueStore& storage, ShardId shard);

  // Replaces any record with the same first seq, such as one whose append failed.
  [[nodiscard]] absl::Status Append(int64_t first_seq, std::string_view record);
  [[nodiscard]] absl::Status Replay(
      absl::FunctionRef<absl::Status(std::string_view record)> visit) const;

  // Drops the records up to `seq`, which must be the last seq of one.
  [[nodiscard]] absl::Status TrimThrough(int64_t seq);
  // The highest seq ever given to TrimThrough(), or 0.
  [[nodiscard]] absl::StatusOr<int64_t> TrimmedSeq() const;

  [[nodiscard]] absl::StatusOr<std::map<IndexId, std::string>> LoadManifests() const;
  [[nodiscard]] absl::Status SaveManifest(IndexId index, std::string_view manifest);
  [[nodiscard]] absl::Status EraseManifest(IndexId index);

 private:
  enum class Kind : char { kRecord = 'L', kManifest = 'M', kTrimmed = 'T' };
  [[nodiscard]] std::string KeyOf(Kind kind, uint64_t number) const;

  KeyValueStore& storage_;
  ShardId shard_;
};

}  // namespace ordex
