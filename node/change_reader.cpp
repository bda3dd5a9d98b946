#include "node/change_reader.h"

#include <algorithm>

#include "index/store/changed_rows.h"

namespace ordex {

absl::StatusOr<ChangeReader> ChangeReader::Open(const ShardStore& store, int64_t after_seq) {
  RETURN_IF_ERROR(store.health());
  ChangeReader reader;
  reader.read_seq_ = after_seq;
  reader.end_ = store.committed();
  for (const auto& [id, index] : store.indexes()) {
    const Snapshot& snapshot = *reader.snapshots_.emplace_back(index->snapshot());
    for (const ChangedRow& row : RowsChangedAfter(snapshot, after_seq, SIZE_MAX)) {
      if (row.seq <= reader.end_.seq) reader.rows_.push_back({row.seq, id, row.ref});
    }
  }
  std::ranges::sort(reader.rows_, std::greater(), &Row::seq);
  return reader;
}

std::shared_ptr<const LogRecord> ChangeReader::Next(size_t bytes) {
  LogRecordBuilder builder(read_seq_);
  std::string source;
  for (; !rows_.empty() && builder.size() < bytes; rows_.pop_back()) {
    builder.Add(rows_.back().index, ReadChange(rows_.back().ref, source));
  }
  std::shared_ptr<const LogRecord> record =
      builder.Finish(rows_.empty() ? end_ : builder.last_change());
  read_seq_ = record->end.seq;
  return record;
}

}  // namespace ordex
