#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "cluster/map_store.h"
#include "node/node_options.h"
#include "node/shard.h"

namespace ordex {

// A node's background work, on four threads so that the quick never waits for the slow: keeping
// tails compact, flushing, merging files, and keeping views up.
//
// How eagerly it merges follows the shard's use. Under a load that nobody searches it merges
// rarely and widely, which costs least; a shard that is searched or has gone quiet gets few
// segments.
class Maintenance {
 public:
  using ShardLister = std::function<std::vector<Shard*>()>;

  Maintenance(ShardLister list_shards, const MapStore& maps, const NodeOptions& options);
  // Abandons a running merge, and waits for the rest.
  ~Maintenance();

  // Call after writes to `shard`.
  void Notice(const Shard& shard);

 private:
  struct Lane {
    std::condition_variable wake;
    bool has_work = false;
    std::thread thread;
  };

  // `work` says whether it did any.
  void Start(Lane& lane, const char* name, absl::StatusOr<bool> (Maintenance::*work)(Shard&));
  void Wake(Lane& lane);
  [[nodiscard]] size_t MergeWidth(const Shard& shard, size_t when_only_written) const;
  [[nodiscard]] bool IsColdAndQuiet(const Shard& shard) const;
  absl::StatusOr<bool> CompactTails(Shard& shard);
  absl::StatusOr<bool> Flush(Shard& shard);
  absl::StatusOr<bool> MergeFiles(Shard& shard);
  absl::StatusOr<bool> KeepViewsUp(Shard& shard);

  ShardLister list_shards_;
  const MapStore& maps_;
  const NodeOptions& options_;
  std::mutex mutex_;  // Guards each lane's `has_work`, and changes to `stopping_`.
  std::atomic<bool> stopping_ = false;
  Lane tails_;
  Lane flushes_;
  Lane merges_;
  Lane views_;
};

// For whoever adds to a shard's log. If the background has fallen behind, this does its work, and
// so slows the writes down.
[[nodiscard]] absl::Status MakeRoom(ShardStore& store, const NodeOptions& options);

}  // namespace ordex
