#include "node/log_replay.h"

#include "index/schema/document.h"
#include "node/index_batches.h"
#include "node/log_record.h"

namespace ordex {
namespace {

// Small records are gathered, since each commit makes a segment.
constexpr size_t kBatchBytes = size_t{16} << 20;

class Replayer {
 public:
  Replayer(ShardStore& store, const ClusterMap& map) : map_(map), batches_(store) {}

  absl::Status Add(std::string_view record) {
    RETURN_IF_ERROR(ReadLogRecord(
        record, [this](IndexId index, const Change& change) { return Apply(index, change); }));
    bytes_ += record.size();
    if (bytes_ >= kBatchBytes) Commit();
    return absl::OkStatus();
  }

  void Commit() { batches_.Commit(last_seq_, std::exchange(bytes_, 0)); }

 private:
  absl::Status Apply(IndexId id, const Change& change) {
    last_seq_ = change.stamp.seq;
    const IndexEntry* index = map_.FindIndex(id);
    if (index == nullptr) return absl::OkStatus();  // It has been deleted since.
    const absl::StatusOr<Batch*> opened = batches_.BatchFor(*index);
    // A damaged index serves nothing, and the log is kept for it.
    if (!opened.ok() || change.stamp.seq <= (*opened)->base_seq()) return absl::OkStatus();
    if (!change.deleted) {
      ASSIGN_OR_RETURN(const Json* source, json_.ParseObject(change.source));
      RETURN_IF_ERROR(ParseDocument(*index->schema, *source, {.lenient = true}, document_));
    }
    Batch& batch = **opened;
    batch.Add(change, change.deleted ? nullptr : &document_,
              batch.Find(change.merchant, change.id));
    return absl::OkStatus();
  }

  const ClusterMap& map_;
  IndexBatches batches_;
  JsonDocument json_;
  Document document_;
  int64_t last_seq_ = 0;
  size_t bytes_ = 0;
};

}  // namespace

absl::Status ReplayLog(ShardStore& store, const ClusterMap& map) {
  Replayer replayer(store, map);
  RETURN_IF_ERROR(
      store.log().Replay([&](std::string_view record) { return replayer.Add(record); }));
  replayer.Commit();
  return absl::OkStatus();
}

}  // namespace ordex
