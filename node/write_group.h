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
  // `is_followed` promises that the next call is for the same order, and puts off storing it. A
  // parcel must be the only write of its group.
  [[nodiscard]] WriteResult Add(const WriteOp& op, bool is_followed);

  [[nodiscard]] LogRecordBuilder& record() { return record_; }
  // Requires: `finished` came from record(), and is on every copy.
  void Commit(const LogRecord& finished) { batches_.Commit(finished.end, finished.bytes.size()); }

 private:
  // The order that the latest writes were for.
  struct OpenOrder {
    std::optional<Batch::Current> stored;
    bool is_hidden = false;
    Presence presence = Presence::kTombstone;
    Stamp stamp;  // Its seq is 0 if there has never been a row.
    std::string text;
    bool is_changed = false;
    bool is_in_editor = false;  // Whether the editor's document is that of `text`.
  };

  absl::StatusOr<std::shared_ptr<const Schema>> MapFields(std::span<const FieldSpec> fields);
  [[nodiscard]] Change KeyOf(const WriteOp& op) const;
  void Open(const WriteOp& op);
  absl::Status Decide(const WriteOp& op, WriteResult& result);
  absl::StatusOr<bool> Edit(const WriteOp& op, StoredText& text);
  absl::Status Restore(const WriteOp& op);
  absl::Status Stage(const WriteOp& op);
  void Replace(Presence presence, int64_t version, StoredText text);
  void Store(const WriteOp& op);

  MapStore& maps_;
  IndexBatches batches_;
  LogRecordBuilder record_;
  int64_t term_;
  int64_t next_seq_;

  absl::Status store_failure_;             // So that a group waits for a silent etcd only once.
  std::shared_ptr<const ClusterMap> map_;  // The one that the plan was checked against.
  ShardTarget target_;
  std::optional<int64_t> cold_bound_;  // Set if this is a cold shard.
  size_t returned_bytes_ = 0;
  Batch* batch_ = nullptr;
  SourceEditor::Context context_;
  SourceEditor editor_;
  bool is_open_ = false;
  OpenOrder order_;
  std::string scratch_;
  std::string ledger_;
};

}  // namespace ordex
