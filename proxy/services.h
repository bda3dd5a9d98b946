#pragma once

#include "base/future.h"
#include "cluster/map_store.h"
#include "cluster/shard_client.h"

namespace ordex {

// What a proxy works with. All of it outlives the proxy.
struct Services {
  MapStore& maps;
  ShardClient& shards;
  Executor& workers;  // For what would hold up an event loop: long parsing, and changing the map.
};

// MapStore::Update(), off the calling thread.
Future<absl::Status> UpdateMap(const Services& services, MapStore::Edit edit);

// Work on more bytes than this moves to `workers`. It is about half a millisecond's worth.
inline constexpr size_t kMaxBytesOnEventLoop = size_t{256} << 10;

}  // namespace ordex
