#include "node/log_apply.h"

#include "index/schema/document.h"
#include "index/store/parcel.h"
#include "node/index_batches.h"

namespace ordex {
namespace {

// Small records are gathered, since each commit makes a segment.
constexpr size_t kBatchBytes = size_t{16} << 20;

class Applier {
 public:
  Applier(Shard& shard, const ClusterMap& map) : shard_(shard), map_(map), batches_(*shard.store) {}

  absl::Status Add(std::string_view bytes) {
    ASSIGN_OR_RETURN(
        const LogRecord record,
        ReadLogRecord(
            bytes, [this](IndexId index, const Change& change) { return Apply(index, change); },
            [this](const LoggedParcel& parcel) { return Apply(parcel); },
            [this](Receipt receipt) { shard_.receipts.Add(std::move(receipt)); }));
    end_ = record.end;
    bytes_ += bytes.size();
    if (std::exchange(has_parcel_, false) || bytes_ >= kBatchBytes) Commit();
    return absl::OkStatus();
  }

  void Commit() {
    if (bytes_ > 0) batches_.Commit(end_, std::exchange(bytes_, 0));
  }

 private:
  // Null if the write with that seq is to be passed over.
  Batch* BatchFor(IndexId id, int64_t seq) {
    const IndexEntry* index = map_.FindIndex(id);
    if (index == nullptr) return nullptr;  // It has been deleted since.
    const absl::StatusOr<Batch*> opened = batches_.BatchFor(*index);
    // A damaged index serves nothing, and the log is kept for it.
    return opened.ok() && seq > (*opened)->base_seq() ? *opened : nullptr;
  }

  absl::Status Apply(const LoggedParcel& parcel) {
    Commit();
    has_parcel_ = true;
    Batch* batch = BatchFor(parcel.index, parcel.end.seq);
    if (batch == nullptr) return absl::OkStatus();
    return batch->Adopt(OpenParcel(parcel.bytes, parcel.after_seq, parcel.end.term), nullptr);
  }

  absl::Status Apply(IndexId id, const Change& change) {
    Batch* batch = BatchFor(id, change.stamp.seq);
    if (batch == nullptr) return absl::OkStatus();
    const bool is_order = change.presence == Presence::kOrder;
    if (is_order) {
      ASSIGN_OR_RETURN(const Json* source, json_.ParseObject(SplitStored(change.source).source));
      RETURN_IF_ERROR(
          ParseDocument(*map_.FindIndex(id)->schema, *source, {.lenient = true}, document_));
    }
    batch->Add(change, is_order ? &document_ : nullptr, batch->Find(change.merchant, change.id));
    return absl::OkStatus();
  }

  Shard& shard_;
  const ClusterMap& map_;
  IndexBatches batches_;
  JsonDocument json_;
  Document document_;
  LogPosition end_;
  size_t bytes_ = 0;
  bool has_parcel_ = false;
};

}  // namespace

absl::Status ReplayLog(Shard& shard, const ClusterMap& map) {
  Applier applier(shard, map);
  std::string last;
  RETURN_IF_ERROR(
      shard.store->log().Replay(shard.store->committed().seq, [&](std::string_view bytes) {
        const std::string before = std::exchange(last, std::string(bytes));
        return before.empty() ? absl::OkStatus() : applier.Add(before);
      }));
  applier.Commit();
  if (last.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(
      LogRecord record,
      ReadLogRecord(
          last, [](IndexId, const Change&) { return absl::OkStatus(); },
          [](const LoggedParcel&) { return absl::OkStatus(); }, [](const Receipt&) {}));
  record.bytes = std::move(last);
  shard.uncommitted = std::make_shared<LogRecord>(std::move(record));
  return absl::OkStatus();
}

absl::Status CommitLastRecord(Shard& shard, const ClusterMap& map) {
  if (shard.uncommitted == nullptr) return absl::OkStatus();
  Applier applier(shard, map);
  RETURN_IF_ERROR(applier.Add(shard.uncommitted->bytes));
  applier.Commit();
  shard.uncommitted.reset();
  shard.last_write.Mark();
  return absl::OkStatus();
}

}  // namespace ordex
