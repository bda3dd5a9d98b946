#pragma once

#include <string>

#include "cluster/map_store.h"
#include "cluster/shard_client.h"
#include "node/index_batches.h"
#include "node/log_record.h"
#include "node/source_editor.h"

namespace ordex {

// Writes that share one log record and one sync. Each is decided as it is added, against the
// committed orders and the writes before it in the group. Nothing is visible, and no result may be
// reported, until Commit().
class WriteGroup {
 public:
  WriteGroup(ShardStore& store, MapStore& maps, int64_t term)
      : maps_(maps),
        batches_(store),
        record_(store.committed().seq),
        term_(term),
        next_seq_(store.committed().seq + 1) {}

  // Says which index the following writes are for, and under what policy. Checks their plan.
  [[nodiscard]] absl::Status Select(const ShardTarget& target, const WritePolicy& policy);
  // A parcel must be the only write of its group.
  [[nodiscard]] WriteResult Add(const WriteOp& op);

  [[nodiscard]] LogRecordBuilder& record() { return record_; }
  // Requires: `finished` came from record(), and is on every copy.
  void Commit(const LogRecord& finished) { batches_.Commit(finished.end, finished.bytes.size()); }

 private:
  using Found = std::optional<Batch::Current>;

  absl::StatusOr<std::shared_ptr<const Schema>> MapFields(std::span<const FieldSpec> fields);
  [[nodiscard]] bool IsHidden(const Batch::Current& current) const;
  absl::Status Decide(const WriteOp& op, Change& change, const Found& found, WriteResult& result);
  absl::Status Stage(const WriteOp& op);
  void Mark(Change& change, const Found& found);
  void Append(Change& change, int64_t version, const Found& replaced);

  MapStore& maps_;
  IndexBatches batches_;
  LogRecordBuilder record_;
  int64_t term_;
  int64_t next_seq_;

  absl::Status store_failure_;             // So that a group waits for a silent etcd only once.
  std::shared_ptr<const ClusterMap> map_;  // The one that the plan was checked against.
  ShardTarget target_;
  std::optional<int64_t> cold_bound_;  // Set if this is a cold shard.
  Batch* batch_ = nullptr;
  SourceEditor::Context context_;
  SourceEditor editor_;
  std::string old_source_;
};

}  // namespace ordex
