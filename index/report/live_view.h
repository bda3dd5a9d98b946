#pragma once

#include "base/text.h"
#include "index/report/report_run.h"
#include "index/store/snapshot.h"

namespace ordex {

// The rows that differ between two snapshots of one index. It takes time in proportion to the
// writes between them, whatever has been merged.
struct SnapshotDifference {
  SnapshotDifference(const Snapshot& from, const Snapshot& to);

  using Rows = std::map<const Segment*, std::vector<uint32_t>>;
  Rows gone;
  Rows come;
};

// The groups of a view on one shard, as of some snapshot. Not thread-safe.
class LiveView {
 public:
  // `groups` is the result of `definition`, as in ReportRequest::ViewUse.
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<LiveView>> Make(
      Report definition, std::shared_ptr<const Schema> schema, std::string_view groups);

  // After a failure it is of no further use.
  [[nodiscard]] absl::Status Apply(const SnapshotDifference& difference);

  // The result of a report over its groups, or over those of the merchants.
  [[nodiscard]] absl::StatusOr<std::string> Answer(
      const Report& over, const std::optional<std::vector<std::string>>& merchants);
  // How many groups that would read.
  [[nodiscard]] size_t CostOf(const std::optional<std::vector<std::string>>& merchants) const;

 private:
  LiveView(Report definition, std::shared_ptr<const Schema> schema);
  void IndexNewGroups();

  Report definition_;
  std::shared_ptr<const Schema> schema_;
  bool is_by_merchant_;
  GroupTable groups_{definition_};
  StringMap<std::vector<uint32_t>> groups_by_merchant_;
  uint32_t indexed_count_ = 0;
};

}  // namespace ordex
