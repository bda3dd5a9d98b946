#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <vector>

#include "index/query/search_request.h"
#include "index/search/aggregate.h"
#include "index/search/best_hits.h"
#include "index/search/scorer.h"
#include "index/search/term_tally.h"
#include "index/search/top_hits.h"
#include "index/store/snapshot.h"

namespace ordex {

class ReportRun;

struct SearchResult {
  uint64_t total = 0;
  float max_score = 0;
  std::vector<Hit> hits;  // Their rows are valid for as long as the snapshot is held.
  std::vector<Aggregate> aggregates;
  std::string report;
};

// One search of one snapshot, run in small steps so that the caller can share out its time.
//
// Where the request names merchants, only their runs are visited, cut to the range of creation
// times that the query demands. Each step takes one window of a run through the rest of the query,
// the aggregations and the hits.
class Search {
 public:
  // Both must outlive this. Its rows have places from `first_place` on, in the order of the visit.
  Search(const Snapshot& snapshot, const SearchRequest& request, int64_t first_place = 0);
  ~Search();
  // For a request with a report, before the first step.
  void SetReport(std::unique_ptr<ReportRun> report);

  [[nodiscard]] bool done() const;
  // Requires: not done().
  [[nodiscard]] absl::Status Step();
  // What the steps of a scan have found, for the caller to take from the back.
  [[nodiscard]] std::vector<RowRef>& scanned_rows() { return scanned_rows_; }

  // Another search for another thread. From now on each window goes to whichever gets there first.
  // Null if this one has to meet the rows in order.
  [[nodiscard]] std::unique_ptr<Search> MakeHelper();
  // Requires: both are done().
  [[nodiscard]] absl::Status Join(Search& helper);

  // The steps that are left once it is done(), and has joined its helpers. Returns whether that was
  // the last.
  [[nodiscard]] absl::StatusOr<bool> Conclude();
  // Requires: it has concluded.
  [[nodiscard]] SearchResult Finish();

 private:
  void BeginSegment(const LiveSegment& live);
  absl::Status AddToAggregates(const RowSet& rows);
  [[nodiscard]] std::vector<Hit> TakeHits();

  const Snapshot& snapshot_;
  const SearchRequest& request_;
  std::vector<const Query*> clauses_;  // What the runs do not already guarantee.
  int64_t earliest_ = kLowest;
  int64_t latest_ = kHighest;

  bool is_by_place_ = false;
  bool is_walk_ =
      false;  // By place, with nothing to count: it starts at `after` and ends when full.
  int64_t next_place_;
  int64_t first_place_ = 0;  // Of the current segment.

  size_t next_segment_ = 0;
  const LiveSegment* segment_ = nullptr;
  std::vector<Span> runs_;     // What is left of the current segment.
  uint64_t window_count_ = 0;  // Of those that it has taken or passed over.
  std::shared_ptr<std::atomic<uint64_t>>
      next_window_;  // The first that nobody has taken, if it has helpers.
  MatcherPtr matcher_;
  MatcherPtr post_filter_;

  std::unique_ptr<ReportRun> report_;
  uint32_t window_rows_ = RowSet::kMaxRows;
  std::optional<Scorer> scorer_;
  std::vector<float> scores_;

  TopHits top_hits_;
  std::optional<BestHits> best_hits_;    // In its place, for a sort that it cannot do.
  std::map<size_t, TermTally> tallies_;  // By the position of their aggregation.
  SearchResult result_;
  std::vector<RowRef> scanned_rows_;
  size_t group_count_ = 0;
};

}  // namespace ordex
