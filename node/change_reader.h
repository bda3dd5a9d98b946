#pragma once

#include <memory>
#include <vector>

#include "node/shard_store.h"

namespace ordex {

// Everything that a shard has committed above some seq, tombstones included, in order of seq.
//
// It reads rows, not the log, so it reaches back to the beginning and gives only each order's
// latest state. An order that is written again while the reader is being made is left out; it is
// above end(), where the next reader starts. Holds 32 bytes for each row.
class ChangeReader {
 public:
  [[nodiscard]] static absl::StatusOr<ChangeReader> Open(const ShardStore& store,
                                                         int64_t after_seq);

  [[nodiscard]] LogPosition end() const { return end_; }
  [[nodiscard]] bool done() const { return read_seq_ >= end_.seq; }

  // The next changes, in a record of about `bytes`. Requires: not done().
  [[nodiscard]] std::shared_ptr<const LogRecord> Next(size_t bytes);

 private:
  struct Row {
    int64_t seq = 0;
    IndexId index = 0;
    RowRef ref;
  };

  std::vector<std::shared_ptr<const Snapshot>> snapshots_;
  std::vector<Row> rows_;  // Descending by seq.
  int64_t read_seq_ = 0;
  LogPosition end_;
};

}  // namespace ordex
