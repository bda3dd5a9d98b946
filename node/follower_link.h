#pragma once

#include "cluster/map_store.h"
#include "cluster/rpc/rpc_client.h"
#include "node/shard.h"

namespace ordex {

// What the links of a node share. All of it outlives them.
struct LinkServices {
  MapStore& maps;
  RpcClient& peers;
  Executor& readers;
};

// Talks to one follower until it is dismissed: sends it each open record, and a heartbeat whenever
// the primary wakes it. A follower that is behind is caught up from the shard's rows while writes
// go on; they wait for it only during the last, short round.
Future<Done> RunFollowerLink(LinkServices services, Shard& shard, std::shared_ptr<Primary> primary,
                             std::shared_ptr<Primary::Follower> follower);

}  // namespace ordex
