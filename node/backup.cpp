#include "node/backup.h"

#include <absl/cleanup/cleanup.h>

#include "node/log_apply.h"
#include "node/maintenance.h"

namespace ordex {
namespace {

absl::StatusOr<bool> Accept(Shard& shard, Replication& message, const ClusterMap& map) {
  const auto ends_at = [&shard](LogPosition end) {
    return shard.uncommitted != nullptr && shard.uncommitted->end == end;
  };
  if (ends_at(message.committed)) RETURN_IF_ERROR(CommitLastRecord(shard, map));
  const LogPosition committed = shard.store->committed();
  LogRecord& record = message.record;

  if (record.end == LogPosition()) {
    if (committed.seq != message.committed.seq) return false;
    // An earlier primary opened that record, and this one never saw it.
    if (shard.uncommitted != nullptr) RETURN_IF_ERROR(shard.store->log().Erase(*shard.uncommitted));
    shard.uncommitted.reset();
    return true;
  }
  if (committed == record.end) return true;  // An earlier primary has said that it is committed.
  if (committed.seq != record.after_seq) return false;
  if (message.is_catch_up || !ends_at(record.end)) {
    if (record.bytes.empty()) return false;
    RETURN_IF_ERROR(shard.store->log().Append(record));
    shard.uncommitted = std::make_shared<LogRecord>(std::move(record));
  }
  if (message.is_catch_up) {
    RETURN_IF_ERROR(CommitLastRecord(shard, map));
    shard.receipts.MarkGap();
  }
  return true;
}

}  // namespace

Future<absl::StatusOr<ReplicationReply>> ReceiveReplication(Shard& shard, Replication message,
                                                            const MapStore& maps,
                                                            const NodeOptions& options,
                                                            Executor& threads) {
  ++shard.messages_in_progress;
  const auto finish = absl::MakeCleanup([&shard] { --shard.messages_in_progress; });
  co_await ResumeOn(threads);
  if (const auto own = shard.primary.Get(); own != nullptr && own->term() < message.term)
    own->Stop();
  const AsyncMutex::Guard turn = co_await shard.turn.Lock();

  const std::shared_ptr<const ClusterMap> map = maps.Current();
  const auto copies = map->copies.find(shard.store->id());
  const std::pair this_message(message.term, message.number);
  if (copies == map->copies.end() || message.term < copies->second.term ||
      this_message <= shard.last_message) {
    co_return Error(Fault::kStaleMap, "shard {} has a newer primary", shard.store->id());
  }
  shard.last_message = this_message;
  absl::Status room = shard.store->health();
  if (room.ok()) room = MakeRoom(*shard.store, options);
  const absl::StatusOr<bool> accepted = room.ok() ? Accept(shard, message, *map) : room;
  shard.last_heard.Mark();
  CO_RETURN_IF_ERROR(accepted.status());
  const ReplicationReply reply{*accepted, shard.store->committed().seq};
  co_return reply;
}

}  // namespace ordex
