#pragma once

#include <absl/container/flat_hash_set.h>

#include <functional>
#include <string>

#include "migration/live/copy_writer.h"

namespace ordex {

// Copies one index of a running Elasticsearch or OpenSearch into ordex. Each step may be stopped
// anywhere and run again.
class IndexImport {
 public:
  // What they refer to must outlive the import.
  struct Parts {
    JsonClient& source;
    std::string_view names;  // Which the index is among.
    JsonClient& ordex;
    KeyValueStore& store;
    const TargetIndex& target;
    const FieldRenames& renames;
    std::function<void(std::string_view problem)> on_problem;  // With one document.
    std::function<void(uint64_t count)> on_progress;           // So many more have been looked at.
  };
  struct Verdict {
    uint64_t source_count = 0;
    uint64_t equal_count = 0;  // Of the copies that are what was read from the source.
    uint64_t source_digest = 0;
    uint64_t target_digest = 0;
  };

  // `description` is the index's member of the reply to GET /names.
  IndexImport(const Parts& parts, const Json& description);

  // Copies what has been written since the last call, in this run or an earlier one.
  [[nodiscard]] absl::Status CatchUp();
  // Compares the ids of the source with the ledger's. That finds what was deleted, and any write
  // that became searchable only after a later one.
  [[nodiscard]] absl::Status Sweep();
  // Copies again the documents whose id in the target has been given up by another.
  [[nodiscard]] absl::Status RestoreUnowned();
  // Reads every copy back, counts the source, and adds both to `verdict`.
  [[nodiscard]] absl::Status Check(Verdict& verdict);

  [[nodiscard]] const std::string& uuid() const { return uuid_; }
  [[nodiscard]] const CopyLedger& ledger() const { return ledger_; }
  [[nodiscard]] const CopyWriter& writer() const { return writer_; }

 private:
  using PageVisitor = absl::FunctionRef<absl::Status(const Json& hits, int64_t after)>;

  absl::Status ReadShard(ShardPager pager, PageVisitor visit);
  absl::Status Mark(const Json& hits);
  // Asks the source about each, and stores or deletes it.
  absl::Status Reconcile(std::vector<DocumentKey> keys);
  absl::Status ReconcileWhere(
      absl::FunctionRef<absl::StatusOr<bool>(const DocumentKey&, const CopyLedger::Entry&)>
          is_wanted);
  absl::Status Compare(std::span<const CopyLedger::Entry> entries, Verdict& verdict);
  void Report(const DocumentKey& key, std::string_view cause);

  Parts parts_;
  std::string name_;
  std::string uuid_;
  int64_t shard_count_;
  int64_t sweep_ = 0;
  absl::flat_hash_set<uint64_t> reported_;
  CopyLedger ledger_;
  CopyWriter writer_;
};

}  // namespace ordex
