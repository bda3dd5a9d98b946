#pragma once

#include <map>
#include <memory>

#include "node/shard_store.h"

namespace ordex {

// The open batch of each index that a group of writes touches.
class IndexBatches {
 public:
  explicit IndexBatches(ShardStore& store) : store_(store) {}

  // The pointer holds until Commit().
  [[nodiscard]] absl::StatusOr<Batch*> BatchFor(const IndexEntry& index);

  // Makes the batches visible to readers. `end` is that of the log records that they came from.
  void Commit(LogPosition end, size_t record_bytes);

 private:
  struct Open {
    std::shared_ptr<Index> index;
    std::unique_ptr<Batch> batch;
  };

  ShardStore& store_;
  std::map<IndexId, Open> batches_;
};

}  // namespace ordex
