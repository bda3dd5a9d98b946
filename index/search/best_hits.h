#pragma once

#include <absl/container/flat_hash_map.h>

#include <set>
#include <vector>

#include "index/search/top_hits.h"
#include "index/segment/level.h"

namespace ordex {

// Reads the sort values of the rows of one level. An item takes its id and merchant from its order.
class RowSorter {
 public:
  // Both must outlive this.
  RowSorter(const std::vector<SortKey>& keys, const Level& level, int64_t first_place = 0);

  [[nodiscard]] Value ValueOf(size_t key, uint32_t row, float score) const;
  [[nodiscard]] SortValues ValuesOf(uint32_t row, float score) const;
  // Compares by the first key alone. Negative if the row comes before `values`.
  [[nodiscard]] int CompareFirst(uint32_t row, float score, const SortValues& values) const {
    return CompareSortValues(keys_, {ValueOf(0, row, score)}, values);
  }

 private:
  const std::vector<SortKey>& keys_;
  const Level& level_;
  int64_t first_place_;
  std::vector<const Column*> columns_;
};

// Does what TopHits does for any sort, and several times more slowly: by scores, by sums of values,
// and with one hit for each value of a field. That value is then the last of a hit's sort values.
class BestHits {
 public:
  // `request` must outlive this.
  explicit BestHits(const SearchRequest& request)
      : request_(request), hits_(Precedes{&request.sort}) {}

  // `scores` covers the window of `rows`, or is empty.
  void Collect(const Level& level, int64_t first_place, const RowSet& rows,
               std::span<const float> scores);
  void Offer(Hit hit);
  [[nodiscard]] bool is_full() const { return hits_.size() == request_.limit; }
  [[nodiscard]] std::vector<Hit> Finish() const { return {hits_.begin(), hits_.end()}; }

 private:
  struct Precedes {
    const std::vector<SortKey>* keys;
    bool operator()(const Hit& a, const Hit& b) const {
      return CompareSortValues(*keys, a.values, b.values) < 0;
    }
  };
  using Hits = std::multiset<Hit, Precedes>;

  // Drops the rows that their first key alone keeps out, where a scan can tell.
  void DropHopeless(const Level& level, RowSet& rows) const;

  const SearchRequest& request_;
  Hits hits_;
  absl::flat_hash_map<Value, Hits::iterator> groups_;
};

}  // namespace ordex
