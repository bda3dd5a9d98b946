#pragma once

#include "index/report/cell_tally.h"
#include "index/report/group_table.h"
#include "index/report/order_rows.h"
#include "index/report/row_list.h"

namespace ordex {

// The result of a report so far.
class ReportResult {
 public:
  // `report` must outlive it.
  explicit ReportResult(const Report& report) : report_(report), groups_(report), rows_(report) {}

  // `rows` have passed the filter.
  [[nodiscard]] absl::Status Add(Evaluator& evaluator, const Inputs& inputs, Selection rows) {
    return has_groups() ? groups_.Add(evaluator, inputs, rows) : rows_.Add(evaluator, inputs, rows);
  }
  // Runs the report on those groups of another.
  [[nodiscard]] absl::Status AddGroups(const GroupTable& table, Selection groups);
  [[nodiscard]] absl::Status Merge(std::string_view encoded) {
    return has_groups() ? groups_.Merge(encoded) : rows_.Merge(encoded);
  }

  [[nodiscard]] bool is_full() const {
    return report_.shape == Report::Shape::kRows && rows_.is_full();
  }
  [[nodiscard]] std::string Encode() { return has_groups() ? groups_.Encode() : rows_.Encode(); }
  [[nodiscard]] GroupTable& groups() { return groups_; }

 private:
  [[nodiscard]] bool has_groups() const { return report_.shape == Report::Shape::kGroups; }

  const Report& report_;
  GroupTable groups_;
  RowList rows_;
};

// Runs a report on the orders that one thread's search finds.
class ReportRun {
 public:
  // `report` and `schema` must outlive it.
  ReportRun(const Report& report, const Schema& schema, JoinTables joins)
      : report_(report),
        schema_(schema),
        rows_(report, schema, std::move(joins)),
        result_(report) {}

  // How many orders it should get at once, so that a step takes about a millisecond.
  [[nodiscard]] uint32_t window_rows() const;
  // A condition narrows `orders`.
  [[nodiscard]] absl::Status Take(const Segment& segment, RowSet& orders);

  [[nodiscard]] std::unique_ptr<ReportRun> MakeHelper() const {
    return std::make_unique<ReportRun>(report_, schema_, rows_.joins());
  }
  [[nodiscard]] ReportResult& result() { return result_; }

 private:
  const Report& report_;
  const Schema& schema_;
  Evaluator evaluator_;
  OrderRows rows_;
  ReportResult result_;
  std::optional<CellTally> tally_;
  std::vector<uint32_t> orders_;
};

}  // namespace ordex
