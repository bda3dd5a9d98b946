#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <vector>

#include "base/future.h"
#include "cluster/map_store.h"
#include "cluster/write_request.h"
#include "node/node_options.h"
#include "node/shard_store.h"

namespace ordex {

// A shard's queue of writes, and its group commit: whatever arrives during one sync shares the
// next. At most one of `threads` works for it at a time.
class ShardWriter {
 public:
  using Results = absl::StatusOr<std::vector<WriteResult>>;

  // `on_commit` runs on the writing thread after each group.
  ShardWriter(ShardStore& store, MapStore& maps, Executor& threads, const NodeOptions& options,
              std::function<void()> on_commit)
      : store_(store),
        maps_(maps),
        threads_(threads),
        options_(options),
        on_commit_(std::move(on_commit)) {}

  // Fails as a whole only if nothing was applied. `request` must outlive the Future.
  Future<Results> Submit(IndexId index, const WriteRequest& request);

 private:
  struct Pending {
    IndexId index;
    const WriteRequest* request;
    size_t bytes;
    std::vector<WriteResult> results;  // A large request goes out over several groups.
    size_t committed = 0;              // How many of `results` are final.
    Promise<Results> promise;
  };

  void RunGroup();
  absl::Status MakeRoom();
  absl::Status Commit(std::deque<Pending>& waiting);

  ShardStore& store_;
  MapStore& maps_;
  Executor& threads_;
  const NodeOptions& options_;
  std::function<void()> on_commit_;

  std::mutex mutex_;  // Guards the members below.
  std::deque<Pending> queue_;
  size_t queued_bytes_ = 0;
  bool running_ = false;
};

}  // namespace ordex
