#include "index/report/live_view.h"

#include "index/store/changed_rows.h"

namespace ordex {

SnapshotDifference::SnapshotDifference(const Snapshot& from, const Snapshot& to) {
  const bool goes_back = to.seq < from.seq;
  const Snapshot& older = goes_back ? to : from;
  // Whatever replaces a row is a row too: an order, a tombstone or a marker.
  for (const auto& [seq, row] : RowsChangedAfter(goes_back ? from : to, older.seq, SIZE_MAX / 4)) {
    const Segment& segment = *row.segment;
    if (row.row < segment.order_count()) (goes_back ? gone : come)[&segment].push_back(row.row);
    const std::optional<RowRef> old =
        older.Find(segment.MerchantOf(row.row), segment.IdOf(row.row));
    if (old && old->row < old->segment->order_count())
      (goes_back ? come : gone)[old->segment].push_back(old->row);
  }
}

LiveView::LiveView(Report definition, std::shared_ptr<const Schema> schema)
    : definition_(std::move(definition)),
      schema_(std::move(schema)),
      is_by_merchant_(!definition_.columns.empty() &&
                      definition_.columns[0].op == Expr::Op::kField &&
                      definition_.columns[0].text == schema_->mapping().merchant_field) {}

absl::StatusOr<std::unique_ptr<LiveView>> LiveView::Make(Report definition,
                                                         std::shared_ptr<const Schema> schema,
                                                         std::string_view groups) {
  std::unique_ptr<LiveView> view(new LiveView(std::move(definition), std::move(schema)));
  RETURN_IF_ERROR(view->groups_.Merge(groups));
  view->IndexNewGroups();
  return view;
}

void LiveView::IndexNewGroups() {
  for (; is_by_merchant_ && indexed_count_ < groups_.size(); ++indexed_count_)
    groups_by_merchant_[TextOf(groups_.At(indexed_count_, 0))].push_back(indexed_count_);
}

absl::Status LiveView::Apply(const SnapshotDifference& difference) {
  Evaluator evaluator;
  OrderRows rows(definition_, *schema_, {});
  for (const int sign : {-1, 1}) {
    for (const auto& [segment, orders] : sign < 0 ? difference.gone : difference.come)
      RETURN_IF_ERROR(rows.Feed(*segment, orders, evaluator, [&](Selection batch) {
        return groups_.Add(evaluator, rows, batch, sign);
      }));
  }
  IndexNewGroups();
  return absl::OkStatus();
}

size_t LiveView::CostOf(const std::optional<std::vector<std::string>>& merchants) const {
  if (!merchants) return groups_.size();
  size_t count = 0;
  for (const std::string& merchant : *merchants) {
    if (const auto own = groups_by_merchant_.find(merchant); own != groups_by_merchant_.end())
      count += own->second.size();
  }
  return count;
}

absl::StatusOr<std::string> LiveView::Answer(
    const Report& over, const std::optional<std::vector<std::string>>& merchants) {
  Require(!merchants || is_by_merchant_, "only a view by merchant answers for some merchants");
  std::vector<uint32_t> chosen;
  const auto choose = [&](uint32_t group) {
    if (!groups_.IsEmpty(group)) chosen.push_back(group);
  };
  for (uint32_t group = 0; !merchants && group < groups_.size(); ++group) choose(group);
  for (const std::string& merchant : merchants.value_or(std::vector<std::string>())) {
    if (const auto own = groups_by_merchant_.find(merchant); own != groups_by_merchant_.end())
      std::ranges::for_each(own->second, choose);
  }
  ReportResult result(over);
  RETURN_IF_ERROR(result.AddGroups(groups_, chosen));
  return result.Encode();
}

}  // namespace ordex
