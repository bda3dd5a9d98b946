#include "index/search/search.h"

#include <algorithm>

#include "index/report/report_run.h"
#include "index/search/aggregator.h"

namespace ordex {

Search::Search(const Snapshot& snapshot, const SearchRequest& request, int64_t first_place)
    : snapshot_(snapshot),
      request_(request),
      clauses_(Conjuncts(request.query)),
      next_place_(first_place),
      top_hits_(request) {
  result_.aggregates.resize(request.aggregations.size());
  for (size_t i = 0; i < request.aggregations.size(); ++i) {
    if (TermTally::Suits(request.aggregations[i], snapshot))
      tallies_.emplace(i, request.aggregations[i]);
  }
  if (request.collapse || !std::ranges::all_of(request.sort, &SortKey::is_plain))
    best_hits_.emplace(request);
  is_by_place_ = !request.collapse && !request.sort.empty() &&
                 request.sort[0].column == kPlaceColumn && !request.sort[0].descending;
  is_walk_ = is_by_place_ && !request.needs_total && request.aggregations.empty();
  if (!request.merchants || snapshot.segments.empty()) return;
  const ColumnRef time = snapshot.segments[0].segment->time_ref();
  std::erase_if(clauses_, [&](const Query* clause) {
    if (const auto* named = clause->As<TermsQuery>()) {
      return named->column == kMerchantColumn &&
             std::ranges::includes(named->terms, *request.merchants);
    }
    const auto* range = clause->As<NumberRangeQuery>();
    if (range == nullptr || range->column != time) return false;
    // No date is kLowest, which is where the orders without one sort.
    earliest_ = std::max({earliest_, range->low, kLowest + 1});
    latest_ = std::min(latest_, range->high);
    return true;
  });
}

Search::~Search() = default;

void Search::SetReport(std::unique_ptr<ReportRun> report) {
  report_ = std::move(report);
  window_rows_ = report_->window_rows();
}

bool Search::done() const {
  return (runs_.empty() && next_segment_ == snapshot_.segments.size()) ||
         (is_walk_ && best_hits_->is_full()) || (report_ != nullptr && report_->result().is_full());
}

void Search::BeginSegment(const LiveSegment& live) {
  const Segment& segment = *live.segment;
  uint32_t visited = 0;
  first_place_ = std::exchange(next_place_, next_place_ + segment.order_count());
  const int64_t first_wanted =
      is_walk_ && !request_.after.empty()
          ? std::clamp(std::get<int64_t>(request_.after[0]), first_place_, next_place_) -
                first_place_
          : 0;
  const auto add = [&](Span run) {
    run.begin = std::clamp(static_cast<uint32_t>(first_wanted), run.begin, run.end);
    if (run.empty()) return;
    runs_.push_back(run);
    visited += run.size();
  };
  if (request_.merchants) {
    for (const std::string& merchant : *request_.merchants)
      add(segment.RunOf(merchant, earliest_, latest_));
  } else {
    add({0, segment.order_count()});
  }
  matcher_ = visited > 0 ? BindQueries(clauses_, segment.level(), visited) : nullptr;
  if (matcher_ == nullptr) return runs_.clear();
  if (is_by_place_) std::ranges::reverse(runs_);
  if (request_.post_filter)
    post_filter_ = BindQueries(Conjuncts(*request_.post_filter), segment.level(), visited);
  if (request_.scoring) scorer_.emplace(*request_.scoring, segment.level(), visited);
  if (request_.limit > 0 && !best_hits_) top_hits_.BeginSegment(segment);
  segment_ = &live;
}

absl::Status Search::Step() {
  // The last segments are the newest, and filling the hits from them first saves replacing them.
  while (runs_.empty() && !done())
    BeginSegment(snapshot_.segments[snapshot_.segments.size() - ++next_segment_]);
  if (runs_.empty()) return absl::OkStatus();

  Span& run = runs_.back();
  const Span window{run.begin, std::min(run.end, run.begin + window_rows_)};
  run.begin = window.end;
  if (run.empty()) runs_.pop_back();
  if (uint64_t number = window_count_++;
      next_window_ != nullptr && !next_window_->compare_exchange_strong(number, window_count_))
    return absl::OkStatus();

  RowSet rows = RowSet::All(window);

  if (segment_->dead_rows != nullptr)
    rows.Subtract(std::span(*segment_->dead_rows).subspan(rows.base() / 64));
  matcher_->Narrow(rows);
  if (report_ != nullptr) RETURN_IF_ERROR(report_->Take(*segment_->segment, rows));
  if (rows.empty()) return absl::OkStatus();
  const bool in_time_order = request_.merchants.has_value();
  if (scorer_) {
    scores_.assign(rows.window().size(), 0);
    scorer_->Add(rows, scores_);
  }
  if (!request_.aggregations.empty()) RETURN_IF_ERROR(AddToAggregates(rows));
  if (request_.post_filter) {
    if (post_filter_ == nullptr) return absl::OkStatus();
    post_filter_->Narrow(rows);
  }
  result_.total += rows.Count();
  if (request_.is_scan)
    rows.ForEachBackwards(
        [this](uint32_t row) { scanned_rows_.push_back({segment_->segment.get(), row}); });
  if (scorer_)
    rows.ForEach([&](uint32_t row) {
      result_.max_score = std::max(result_.max_score, scores_[row - rows.window().begin]);
    });
  if (request_.limit > 0 && !(is_by_place_ && best_hits_->is_full()))
    best_hits_ ? best_hits_->Collect(segment_->segment->level(), first_place_, rows, scores_)
               : top_hits_.Collect(rows, in_time_order);
  return absl::OkStatus();
}

absl::Status Search::AddToAggregates(const RowSet& rows) {
  Aggregator aggregator(rows, scores_, group_count_);
  for (size_t i = 0; i < request_.aggregations.size(); ++i) {
    if (const auto tally = tallies_.find(i); tally != tallies_.end()) {
      tally->second.Add(*segment_->segment, rows);
    } else {
      aggregator.Run(request_.aggregations[i], *segment_->segment, request_.merchants.has_value(),
                     result_.aggregates[i]);
    }
  }
  return CheckGroupCount(group_count_);
}

std::unique_ptr<Search> Search::MakeHelper() {
  if (std::ranges::contains(request_.sort, kPlaceColumn, &SortKey::column)) return nullptr;
  if (next_window_ == nullptr)
    next_window_ = std::make_shared<std::atomic<uint64_t>>(window_count_);
  auto helper = std::make_unique<Search>(snapshot_, request_);
  helper->next_window_ = next_window_;
  if (report_ != nullptr) helper->SetReport(report_->MakeHelper());
  return helper;
}

std::vector<Hit> Search::TakeHits() {
  return best_hits_ ? best_hits_->Finish() : top_hits_.Finish();
}

absl::Status Search::Join(Search& helper) {
  result_.total += helper.result_.total;
  result_.max_score = std::max(result_.max_score, helper.result_.max_score);
  MergeAggregates(request_.aggregations, std::move(helper.result_.aggregates), result_.aggregates);
  for (auto& [position, tally] : tallies_) tally.Join(helper.tallies_.at(position));
  std::ranges::move(helper.TakeHits(), std::back_inserter(result_.hits));
  return report_ != nullptr ? report_->result().Merge(helper.report_->result().Encode())
                            : absl::OkStatus();
}

absl::StatusOr<bool> Search::Conclude() {
  if (tallies_.empty()) return true;
  auto& [position, tally] = *tallies_.begin();
  if (tally.Conclude(result_.aggregates[position], group_count_)) tallies_.erase(tallies_.begin());
  RETURN_IF_ERROR(CheckGroupCount(group_count_));
  return tallies_.empty();
}

SearchResult Search::Finish() {
  if (report_ != nullptr) result_.report = report_->result().Encode();
  std::vector<Hit> of_helpers = std::exchange(result_.hits, TakeHits());
  if (of_helpers.empty()) return std::move(result_);
  BestHits all(request_);
  for (std::vector<Hit>* hits : {&of_helpers, &result_.hits}) {
    for (Hit& hit : *hits) all.Offer(std::move(hit));
  }
  result_.hits = all.Finish();
  return std::move(result_);
}

}  // namespace ordex
