#pragma once

#include "base/network.h"
#include "cluster/map_store.h"
#include "cluster/shard_client.h"

namespace ordex {

class EventSpool;
class Monitor;
class RecentReports;
class UpdateBuffer;

// Checks a request, and works out what it would move. Blocks.
using Estimator = std::function<absl::StatusOr<MigrationEstimate>(const MigrationRequest&)>;

// What a request works with. All of it outlives the request.
struct Services {
  MapStore& maps;
  ShardClient& shards;
  // The tenant's queue, for what would hold up an event loop: long parsing, and changing the map.
  Executor& workers;
  EventLoop& timers;
  UpdateBuffer& buffer;
  EventSpool& spool;
  const Estimator& estimate;
  RecentReports& recent;
  Monitor& monitor;
  bool is_cluster = false;  // False in `ordex serve`.
};

// A request that meets a stale map is planned again, up to kMaxPlans times over about ten seconds.
// That outlasts a fence whose runner has died.
inline constexpr int kMaxPlans = 225;
Future<Done> PauseBeforePlan(const Services& services, int plan);

[[nodiscard]] inline absl::Status NoMapYet() {
  return Error(Fault::kUnavailable, "this proxy has not reached etcd yet");
}

// MapStore::Update(), off the calling thread.
Future<absl::Status> UpdateMap(const Services& services, MapStore::Edit edit);

// Call before saying that an index does not exist: another proxy may have just created it, and
// acknowledged a write to it. Afterwards Current() has the index if there is one.
Future<absl::Status> LookForIndex(const Services& services, std::string_view names);

// Whether a failure of one entry of a batch must fail, or plan again, all of it.
[[nodiscard]] inline bool ConcernsWholeRequest(const absl::Status& failure) {
  return !failure.ok() &&
         (FaultOf(failure) == Fault::kStaleMap || FaultOf(failure) == Fault::kTimedOut);
}

// Work on more bytes than this moves to `workers`. It is about half a millisecond's worth.
inline constexpr size_t kMaxBytesOnEventLoop = size_t{256} << 10;

}  // namespace ordex
