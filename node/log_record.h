#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <string>
#include <string_view>

#include "cluster/cluster_map.h"

namespace ordex {

struct Change;

// The writes of one group commit, as the log stores them.
class LogRecord {
 public:
  LogRecord();
  ~LogRecord();

  // Requires: seqs ascend.
  void Add(IndexId index, const Change& change);

  [[nodiscard]] bool empty() const { return first_seq_ == 0; }
  [[nodiscard]] int64_t first_seq() const { return first_seq_; }
  [[nodiscard]] int64_t last_seq() const { return last_seq_; }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  struct Scratch;
  std::unique_ptr<Scratch> scratch_;
  std::string bytes_;
  int64_t first_seq_ = 0;
  int64_t last_seq_ = 0;
};

// Visits the changes of a record in order, and stops at the visitor's first error.
[[nodiscard]] absl::Status ReadLogRecord(
    std::string_view bytes, absl::FunctionRef<absl::Status(IndexId, const Change&)> visit);

}  // namespace ordex
