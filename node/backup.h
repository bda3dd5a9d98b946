#pragma once

#include "cluster/map_store.h"
#include "node/node_options.h"
#include "node/shard.h"

namespace ordex {

// The one message from a primary to a follower. With no new record it is a heartbeat.
struct Replication {
  int64_t term = 0;
  uint64_t number = 0;  // Rises within a term, so that a message that was held up is ignored.
  LogPosition committed;
  // The primary's open record, which follows `committed`. Its end is zero if there is none, and its
  // bytes are left out if the follower has them.
  LogRecord record;
  // Then `record` is committed, and holds the latest state of the orders written in its span.
  bool is_catch_up = false;
};

struct ReplicationReply {
  bool accepted = false;  // The follower's log, synced, now ends where the message does.
  int64_t committed_seq = 0;
};

// A follower's side. Any reply grants the primary its lease. A primary of an old term gets an
// error.
Future<absl::StatusOr<ReplicationReply>> ReceiveReplication(Shard& shard, Replication message,
                                                            const MapStore& maps,
                                                            const NodeOptions& options,
                                                            Executor& threads);

}  // namespace ordex
