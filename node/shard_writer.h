#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <vector>

#include "cluster/map_store.h"
#include "cluster/shard_client.h"
#include "node/node_options.h"
#include "node/shard.h"

namespace ordex {

class WriteGroup;

// A shard's queue of writes, and its group commit: whatever arrives during one sync shares the
// next. A group is acknowledged once it is synced here and on every in-sync copy.
class ShardWriter {
 public:
  using Results = absl::StatusOr<std::vector<WriteResult>>;

  // `on_commit` runs on the writing thread after each group.
  ShardWriter(Shard& shard, MapStore& maps, Executor& threads, const NodeOptions& options,
              std::function<void()> on_commit)
      : shard_(shard),
        maps_(maps),
        threads_(threads),
        options_(options),
        on_commit_(std::move(on_commit)) {}

  // Fails as a whole with kUnknownOutcome if some of it may have been applied; with a request id it
  // is then safe to send again. `request` must outlive the Future.
  Future<Results> Submit(const ShardTarget& target, const WriteRequest& request,
                         WriteTicket ticket);

 private:
  struct Pending {
    ShardTarget target;
    const WriteRequest* request;
    WriteTicket ticket;
    size_t bytes;
    std::vector<WriteResult> results;  // A large request goes out over several groups.
    size_t committed = 0;              // How many of `results` are final.
    Promise<Results> promise;
    size_t turn = 0;
  };

  Future<Done> Drain();
  // When not all fit in one group, the tenants with the least waiting go first.
  static void TakeTurns(std::deque<Pending>& waiting);
  Future<absl::Status> CommitGroup(std::deque<Pending>& waiting);
  std::vector<Receipt> Fill(WriteGroup& group, std::deque<Pending>& waiting);
  absl::Status Admit(WriteGroup& group, Pending& pending);
  static Results Conclude(Pending& pending, const absl::Status& last_group);

  Shard& shard_;
  MapStore& maps_;
  Executor& threads_;
  const NodeOptions& options_;
  std::function<void()> on_commit_;

  std::mutex mutex_;  // Guards the members below.
  std::deque<Pending> queue_;
  size_t queued_bytes_ = 0;
  bool is_draining_ = false;
};

}  // namespace ordex
