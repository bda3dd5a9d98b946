#include "index/report/report_run.h"

namespace ordex {

absl::Status ReportResult::AddGroups(const GroupTable& table, Selection groups) {
  Evaluator evaluator;
  for (size_t first = 0; first < groups.size() && !is_full(); first += kBatchRows) {
    RETURN_IF_ERROR(
        Add(evaluator, table,
            evaluator.Filter(report_.filter, table,
                             groups.subspan(first, std::min(kBatchRows, groups.size() - first)))));
    evaluator.EndBatch();
  }
  return evaluator.status();
}

uint32_t ReportRun::window_rows() const {
  if (!report_.unnest.empty()) return 256;
  return report_.shape == Report::Shape::kGroups && report_.joins.empty() ? RowSet::kMaxRows : 4096;
}

absl::Status ReportRun::Take(const Segment& segment, RowSet& orders) {
  // A few joins can multiply each order by millions.
  constexpr size_t kMaxRowsAtOnce = 20'000'000;
  constexpr size_t kFewOrders = 64;
  orders_.resize(orders.Count());
  orders.ForEach([next = orders_.data()](uint32_t row) mutable { *next++ = row; });
  // For a few orders among many groups, the tally would spend its time on the groups.
  if (orders_.size() >= std::max<size_t>(kFewOrders, result_.groups().size() / 2)) {
    if (!tally_ || &tally_->segment() != &segment)
      tally_ = CellTally::Plan(report_, schema_, segment, orders_.size());
    if (tally_) return tally_->Add(orders_, rows_, evaluator_, result_.groups());
  }
  const bool narrows = report_.shape == Report::Shape::kCondition;
  if (narrows) orders.Clear();
  size_t batch_count = 0;
  return rows_.Feed(segment, orders_, evaluator_, [&](Selection rows) {
    if (++batch_count > kMaxRowsAtOnce / kBatchRows)
      return Error(Fault::kTooLarge, "the joins make thousands of rows of each order");
    if (!narrows) return result_.Add(evaluator_, rows_, rows);
    for (const uint32_t row : rows) orders.Add(row);
    return absl::OkStatus();
  });
}

}  // namespace ordex
