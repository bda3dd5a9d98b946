#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/fair_pool.h"
#include "base/future.h"
#include "cluster/change_feed.h"
#include "cluster/cluster_map.h"
#include "cluster/move_reads.h"
#include "cluster/pin.h"
#include "cluster/shard_facts.h"
#include "cluster/write_request.h"
#include "index/query/search_request.h"
#include "index/search/aggregate.h"
#include "index/store/snapshot.h"

namespace ordex {

// The most bytes of orders that one shard returns for one request.
inline constexpr size_t kMaxFetchBytes = size_t{256} << 20;

struct ShardTarget {
  ShardId shard = 0;
  IndexId index = 0;
  uint64_t map_version = 0;  // Of the map by which the request was routed and typed.
  // Set once nobody waits for the answer. A long read then stops.
  std::shared_ptr<const std::atomic<bool>> abandoned;
  Tenant tenant;
  PinId pin = 0;  // If set, a search reads that view.
};

[[nodiscard]] inline absl::Status CheckWanted(const ShardTarget& target) {
  if (target.abandoned == nullptr || !*target.abandoned) return absl::OkStatus();
  return Error(Fault::kTimedOut, "the request was stopped, as it took longer than its key allows");
}

[[nodiscard]] inline absl::Status StalePlan() {
  return Error(Fault::kStaleMap, "the cluster map changed during the request");
}

// Fails with kStaleMap if the request was planned before the map's epoch, or its index is gone. A
// query must also know the latest mapping, or it would miss new fields and misread widened ones.
[[nodiscard]] inline absl::Status CheckPlan(const ShardTarget& target, const ClusterMap& map,
                                            bool is_query) {
  const IndexEntry* index = map.FindIndex(target.index);
  if (index != nullptr &&
      target.map_version >= std::max(map.epoch, is_query ? index->mapped_at : 0))
    return absl::OkStatus();
  return StalePlan();
}

[[nodiscard]] inline absl::Status NotServing(ShardId shard) {
  return Error(Fault::kNotReady, "the node is not serving as the primary of shard {}", shard);
}

struct GetRequest {
  struct Key {
    std::optional<std::string> merchant;  // Nothing finds the id under every merchant.
    std::string id;
  };
  std::vector<Key> keys;
  bool with_source = true;
};

// Reads the orders behind a shard's hits, as they were when it searched.
class HitReader {
 public:
  virtual ~HitReader() = default;
  // Call at most once. But in a scan each call gives the next orders, at most as many as `hits`
  // spans, and none only at the end.
  virtual Future<absl::StatusOr<std::vector<StoredOrder>>> Read(Span hits, bool with_source) = 0;
};

// From the cheapest to the dearest.
enum class ServedBy : uint8_t { kCache, kView, kScan };
[[nodiscard]] inline std::string_view NameOf(ServedBy way) {
  return way == ServedBy::kCache ? "cache" : (way == ServedBy::kView ? "view" : "scan");
}

struct ShardHits {
  uint64_t total = 0;
  float max_score = 0;
  std::vector<SortValues> hits;
  std::vector<Aggregate> aggregates;
  std::unique_ptr<HitReader> reader;
  FeedPosition position;  // From where the feed has everything that the search did not see.
  std::string report;     // Its encoded ReportResult.
  bool is_from_view = false;
  bool is_from_cache = false;

  [[nodiscard]] ServedBy served_by() const {
    return is_from_cache ? ServedBy::kCache : (is_from_view ? ServedBy::kView : ServedBy::kScan);
  }
};

// What a proxy can ask of a shard. A call that fails with kStaleMap did nothing, and should be
// planned again with a newer map. Requests must stay alive until their Future is set.
class ShardClient {
 public:
  virtual ~ShardClient() = default;

  // A result for each op. A write that succeeded is durable, and every later read sees it.
  virtual Future<absl::StatusOr<std::vector<WriteResult>>> Write(ShardTarget target,
                                                                 const WriteRequest& request) = 0;

  // The orders, tombstones and markers that were found, in the order of their keys.
  virtual Future<absl::StatusOr<std::vector<StoredOrder>>> Get(ShardTarget target,
                                                               const GetRequest& request) = 0;

  // `page` names the hits that will certainly be read, if that is known, which saves a round trip.
  virtual Future<absl::StatusOr<ShardHits>> Search(ShardTarget target, const SearchRequest& request,
                                                   Span page) = 0;

  virtual Future<absl::StatusOr<ChangesPage>> ReadChanges(ShardTarget target,
                                                          const ChangesRequest& request) = 0;

  // Does not wait for a shard that is down. For shard 0 it only checks that the node answers.
  virtual Future<absl::StatusOr<ShardFacts>> Describe(ShardTarget target,
                                                      const DescribeRequest& request) = 0;

  // Moves the shard's recent writes from its log into segment files. If the target names an index,
  // it then merges that one's files fully.
  virtual Future<absl::Status> Flush(ShardTarget target) = 0;

  // Answers with the pin as it is now, or with the list. Fails with kNoContext if there is no such
  // pin.
  virtual Future<absl::StatusOr<std::vector<Pin>>> HandlePin(ShardTarget target,
                                                             const PinRequest& request) = 0;

  // Of the target's pin, for a backup.
  virtual Future<absl::StatusOr<SegmentPage>> ReadSegments(ShardTarget target,
                                                           SegmentRead request) = 0;

  // What `move`, which need not be in the map, would take from this shard, in all its indexes.
  virtual Future<absl::StatusOr<MoveSurvey>> SurveyMove(ShardTarget target, const Move& move) = 0;
  // Reads for the map's move. Under its fence, the answer has every write that there will be.
  virtual Future<absl::StatusOr<MovePage>> ReadMove(ShardTarget target, MoveRead request) = 0;
};

}  // namespace ordex
