#include "node/change_reader.h"

#include <algorithm>

namespace ordex {

absl::StatusOr<ChangeReader> ChangeReader::Open(const ShardStore& store, int64_t after_seq) {
  RETURN_IF_ERROR(store.health());
  ChangeReader reader;
  reader.read_seq_ = after_seq;
  reader.end_ = store.committed();
  for (const auto& [id, index] : store.indexes()) {
    for (const LiveSegment& live : reader.snapshots_.emplace_back(index->snapshot())->segments) {
      const Column& seqs = *live.segment->Find(kSeqColumn);
      if (!seqs.CodesBetween(after_seq + 1, reader.end_.seq)) continue;
      for (uint32_t row = 0; row < live.segment->row_count(); ++row) {
        const int64_t seq = seqs.FirstOr(row, 0);
        if (seq > after_seq && seq <= reader.end_.seq && !live.IsDead(row))
          reader.rows_.push_back({seq, id, {live.segment.get(), row}});
      }
    }
  }
  std::ranges::sort(reader.rows_, std::greater(), &Row::seq);
  return reader;
}

std::shared_ptr<const LogRecord> ChangeReader::Next(size_t bytes) {
  LogRecordBuilder builder(read_seq_);
  std::string source;
  for (; !rows_.empty() && builder.size() < bytes; rows_.pop_back()) {
    const auto [segment, row] = rows_.back().ref;
    segment->SourceOf(row).Read(source);
    builder.Add(rows_.back().index,
                {segment->MerchantOf(row), segment->IdOf(row), segment->RoutingOf(row),
                 segment->StampOf(row), segment->IsTombstone(row), source});
  }
  std::shared_ptr<const LogRecord> record =
      builder.Finish(rows_.empty() ? end_ : builder.last_change());
  read_seq_ = record->end.seq;
  return record;
}

}  // namespace ordex
