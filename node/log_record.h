#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <string>
#include <string_view>

#include "cluster/cluster_map.h"

namespace ordex {

struct Change;

// A point in a shard's history. One primary makes one record for a seq, so two logs that have the
// same position have the same history up to it.
struct LogPosition {
  int64_t term = 0;
  int64_t seq = 0;

  bool operator==(const LogPosition&) const = default;
};

// The writes of one group commit, as the log stores them and as backups receive them.
struct LogRecord {
  int64_t after_seq = 0;
  LogPosition end;
  std::string bytes;
};

// How some of a request's ops went. It travels with their record.
struct Receipt {
  std::string request_id;
  uint32_t first_op = 0;
  std::string results;  // From EncodeResults().
};

struct LoggedParcel {
  IndexId index = 0;
  std::string_view bytes;  // As they were sent.
  int64_t after_seq = 0;
  LogPosition end;
};

class LogRecordBuilder {
 public:
  explicit LogRecordBuilder(int64_t after_seq);
  ~LogRecordBuilder();

  // Requires: seqs ascend.
  void Add(IndexId index, const Change& change);
  void Add(const Receipt& receipt);
  // Requires: the record gets no change besides.
  void Add(const LoggedParcel& parcel);

  [[nodiscard]] bool has_changes() const { return record_.end.seq != 0; }
  [[nodiscard]] size_t size() const { return record_.bytes.size(); }
  [[nodiscard]] LogPosition last_change() const { return record_.end; }

  // `end` is the last change, or a later position if the writes in between have been superseded.
  [[nodiscard]] std::shared_ptr<const LogRecord> Finish(LogPosition end);

 private:
  struct Scratch;
  std::unique_ptr<Scratch> scratch_;
  LogRecord record_;
};

// Visits a record's changes and receipts in order, and stops at the first error. Returns its
// positions, without its bytes.
[[nodiscard]] absl::StatusOr<LogRecord> ReadLogRecord(
    std::string_view bytes, absl::FunctionRef<absl::Status(IndexId, const Change&)> on_change,
    absl::FunctionRef<absl::Status(const LoggedParcel&)> on_parcel,
    absl::FunctionRef<void(Receipt)> on_receipt);

}  // namespace ordex
