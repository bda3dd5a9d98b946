#pragma once

#include <vector>

#include "index/store/snapshot.h"

namespace ordex {

struct ChangedRow {
  int64_t seq = 0;
  RowRef ref;
};

struct RowChoice {
  std::optional<std::vector<std::string>> merchants;  // Nothing means all.
  bool with_markers = true;
};

// The first `limit` rows above `after_seq` that are not dead, in order of seq. Tombstones are
// among them. Scans the seqs of only those segments that can have such a row.
[[nodiscard]] std::vector<ChangedRow> RowsChangedAfter(const Snapshot& snapshot, int64_t after_seq,
                                                       size_t limit, const RowChoice& choice = {});

}  // namespace ordex
