#pragma once

#include <vector>

#include "index/query/search_request.h"
#include "index/store/snapshot.h"

namespace ordex {

struct Hit {
  SortValues values;
  RowRef row;
};

// Keeps the first `request.limit` rows that it is shown, in the request's order.
//
// Rows are compared by integer ranks, and terms are read only to break ties between segments. Once
// it is full, a vector scan drops the rows that cannot get in, and a run that is already in order
// is left at the first of them.
class TopHits {
 public:
  // `request` must outlive this.
  explicit TopHits(const SearchRequest& request) : request_(request) {}

  void BeginSegment(const Segment& segment);
  // `in_time_order` says that the rows lie in one merchant's run.
  void Collect(const RowSet& rows, bool in_time_order);
  [[nodiscard]] std::vector<Hit> Finish();

 private:
  struct Candidate {
    int64_t rank;      // On the first key. Lower is better.
    uint32_t segment;  // Its position in `segments_`.
    uint32_t row;
  };

  [[nodiscard]] const Column* ColumnOf(uint32_t segment, size_t key) const {
    return columns_[(segment * request_.sort.size()) + key];
  }
  [[nodiscard]] int64_t RankOf(uint32_t segment, uint32_t row, size_t key) const;
  [[nodiscard]] int64_t RankHere(const Value& value) const;
  [[nodiscard]] Value ValueOf(const Candidate& candidate, size_t key) const;
  [[nodiscard]] SortValues ValuesOf(const Candidate& candidate, size_t key_count) const;
  [[nodiscard]] bool Precedes(const Candidate& a, const Candidate& b) const;
  void DropOutsideBounds(RowSet& rows) const;
  void Offer(uint32_t row);
  void UpdateWorstRank();

  const SearchRequest& request_;
  std::vector<const Segment*> segments_;
  std::vector<const Column*> columns_;  // Each segment's column for each key.
  std::vector<Candidate> heap_;         // The worst is on top.
  uint32_t current_ = 0;
  // In the current segment, a row that ranks outside these is out. One that equals them may be.
  int64_t best_rank_ = kLowest;
  int64_t worst_rank_ = kHighest;
};

}  // namespace ordex
