#pragma once

#include "proxy/order_search.h"
#include "proxy/sql/sql_plan.h"

namespace ordex {

// Settles where each part of a plan runs, and runs it.
class SqlRun {
 public:
  struct Options {
    bool uses_cache = true;
    bool uses_views = true;
  };

  // Both must outlive it.
  SqlRun(const Services& services, const SqlPlan& plan, Options options)
      : services_(services), plan_(plan), options_(options) {}

  // The reply of /v1/sql.
  Future<absl::StatusOr<std::string>> Answer();

 private:
  // A table with its share of the conditions.
  struct Part {
    OrderSearch search;
    Report report;
    std::string why_not_local;  // Empty if it is joined locally.
  };

  absl::Status Prepare();
  [[nodiscard]] bool JoinsOn(size_t side, ColumnRef column) const;
  [[nodiscard]] std::string WhyNotLocal(size_t side) const;
  [[nodiscard]] std::vector<std::string> Explain() const;
  Future<absl::StatusOr<std::string>> Broadcast(size_t side);
  Future<absl::StatusOr<std::string>> FindRows();

  const Services& services_;
  const SqlPlan& plan_;
  Options options_;
  std::vector<Part> parts_;  // By table.
  std::string view_name_;
  ReportRequest request_;
  ServedBy served_by_ = ServedBy::kCache;
};

}  // namespace ordex
