#pragma once

#include <map>
#include <memory>
#include <optional>

#include "base/files.h"
#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "migration/line_sender.h"
#include "migration/load_report.h"
#include "migration/tables/partitions.h"

namespace ordex {

// The end of `import` and `load`: sends their orders, or with --dry-run shows the first, and tells
// the user of the rest.
class OrderOutlet final : public LoadReport {
 public:
  // `mode` is that of /v1/import.
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<OrderOutlet>> Open(const TableFlags& flags,
                                                                         const std::string& index,
                                                                         std::string_view mode);

  size_t AddFile(const std::string& name) override;
  absl::Status AddOrder(std::string_view json, Origin origin) override;
  void Reject(Origin origin, std::string_view cause) override;
  void Note(std::string_view remark) override;
  void ShowProgress(const std::string& step, double share) override;

  // Stores it even if it was deleted.
  void Revive(std::string_view json, Origin origin) { revived_.emplace_back(json, origin); }

  // Waits for the server.
  [[nodiscard]] absl::Status Flush();
  // The same, and prints the summary. `outcome` is that of the reading.
  [[nodiscard]] absl::Status Close(absl::Status outcome, bool json);

 private:
  OrderOutlet() = default;
  void PrintSummary(bool is_complete, bool json) const;
  [[nodiscard]] size_t stored_count() const {
    return other_count_ + (sender_ ? sender_->accepted_count() : 0);
  }

  std::unique_ptr<JsonClient> server_;
  std::optional<LineSender> sender_;
  std::map<std::pair<uint64_t, size_t>, std::string> first_orders_;  // By origin.
  std::string index_;
  std::vector<std::pair<std::string, Origin>> revived_;
  size_t other_count_ = 0;  // Shown or revived.
  std::vector<std::string> files_;
  std::string rejects_path_;
  std::optional<File> rejects_;
  absl::Status rejects_failure_;
  size_t rejected_count_ = 0;
  size_t kept_count_ = 0;
  ProgressBar progress_;
};

[[nodiscard]] inline JoinLimits LimitsOf(const TableFlags& flags) {
  return {size_t{flags.memory_mb} << 20, flags.spill};
}

}  // namespace ordex
