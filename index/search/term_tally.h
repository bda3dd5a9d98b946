#pragma once

#include <string>
#include <vector>

#include "index/search/aggregate.h"
#include "index/search/keyed_rows.h"
#include "index/store/snapshot.h"

namespace ordex {

// Does what Aggregator does for a keyword with many terms, without a hash table of them all. It
// sorts each segment's rows by ordinal and merges those lists, so each term comes up once, whole,
// and a final aggregation makes buckets only for the terms that it keeps.
class TermTally {
 public:
  // For the terms or the cardinality of such a keyword, with at most plain metrics inside.
  [[nodiscard]] static bool Suits(const Aggregation& aggregation, const Snapshot& snapshot);

  // `aggregation` and the segments must outlive this.
  explicit TermTally(const Aggregation& aggregation) : aggregation_(aggregation) {}

  void Add(const Segment& segment, const RowSet& rows);
  // Takes over what another has been shown.
  void Join(TermTally& other);
  // Does a part of what is left to do after those, and returns whether that was the last.
  [[nodiscard]] bool Conclude(Aggregate& result, size_t& group_count);

 private:
  struct List {
    const Segment* segment = nullptr;
    const Column* column = nullptr;
    std::vector<KeyedRow<uint32_t>> entries;
    std::vector<const Column*> metric_columns;
    size_t next = 0;
    std::string term;  // That of the next entry.

    void ReadTerm();
  };

  void Sort(List& list) const;
  // Moves on past the least term, which becomes that of `bucket_`.
  void TakeGroup();
  void Keep(Aggregate& result, size_t& group_count);

  const Aggregation& aggregation_;
  std::vector<List> lists_;
  size_t sorted_count_ = 0;
  Bucket bucket_;
  std::vector<uint32_t> rows_;
};

}  // namespace ordex
