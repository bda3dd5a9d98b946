#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <mutex>

#include "cluster/map_store.h"
#include "index/store/snapshot.h"

namespace ordex {

class LiveView;
struct Report;

// The materialized views of one shard's primary. They are in memory only: the first query that
// wants one builds it. Those of an index follow its writes together. Thread-safe.
class ShardViews {
 public:
  ShardViews();
  ~ShardViews();

  struct Wanted {
    IndexId index = 0;
    int64_t term = 0;  // Of the primary. A copy may have been rebuilt between two.
    uint64_t id = 0;
    std::string definition;  // Encoded. It changes if a field widens.
    std::shared_ptr<const Snapshot> snapshot;
  };
  struct Answer {
    enum class Kind : uint8_t {
      kGiven,
      kTooSlowHere,  // Ask again where it may block.
      kBuildIt,      // The caller has to, and then call Install().
      kBeingBuilt,
    };
    Kind kind = Kind::kGiven;
    absl::StatusOr<std::string> result = std::string();  // An error is the report's own.
    absl::Status failure;  // Why the view is of no use for now, if it is not.
  };

  // The result of `over` as of the snapshot.
  [[nodiscard]] Answer Ask(const Wanted& wanted, const Report& over,
                           const std::optional<std::vector<std::string>>& merchants,
                           bool may_block);
  // `view` is as of the snapshot, or is why it could not be built.
  void Install(const Wanted& wanted, absl::StatusOr<std::unique_ptr<LiveView>> view);

  // Brings them up to the index's latest snapshot, which lets go of their last, and drops those
  // that the map no longer has. `snapshot_of` gives null if there is none to serve.
  void KeepUp(const MapStore& maps, int64_t term,
              const std::function<std::shared_ptr<const Snapshot>(IndexId)>& snapshot_of);

 private:
  struct Entry {
    std::string definition;
    std::unique_ptr<LiveView> view;  // Null while it is built, or after a failure.
    absl::Status failure;
    std::chrono::steady_clock::time_point failed_at;
  };
  struct OfIndex {
    int64_t term = 0;
    std::shared_ptr<const Snapshot> snapshot;
    std::map<uint64_t, Entry> entries;

    void MoveTo(std::shared_ptr<const Snapshot> next);
  };

  std::mutex mutex_;  // Guards `indexes_`.
  std::map<IndexId, OfIndex> indexes_;
};

}  // namespace ordex
