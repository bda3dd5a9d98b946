#pragma once

#include <functional>
#include <string>
#include <vector>

#include "migration/live/copy_ledger.h"
#include "migration/live/target_index.h"

namespace ordex {

// The same for documents that differ only in spacing, escapes and the order of their members.
[[nodiscard]] uint64_t DigestOf(const Json& json);

// Sends an import's writes to ordex in bulks, and notes in the ledger those that it stored.
class CopyWriter {
 public:
  using RejectHook = std::function<void(const DocumentKey& key, std::string_view cause)>;

  // All must outlive this.
  CopyWriter(JsonClient& ordex, const TargetIndex& target, const FieldRenames& renames,
             CopyLedger& ledger, RejectHook on_reject)
      : ordex_(ordex),
        target_(target),
        renames_(renames),
        ledger_(ledger),
        on_reject_(std::move(on_reject)) {}

  // `hit` is the source's, with its _source and _seq_no.
  [[nodiscard]] absl::Status Store(const DocumentKey& key, const Json& hit, int64_t sweep);
  // For a document that the source no longer has.
  [[nodiscard]] absl::Status Delete(const DocumentKey& key);
  // Sends what is left, and commits the ledger.
  [[nodiscard]] absl::Status Flush();

  [[nodiscard]] uint64_t stored_count() const { return stored_count_; }
  [[nodiscard]] uint64_t deleted_count() const { return deleted_count_; }

 private:
  struct Action {
    DocumentKey key;
    CopyLedger::Entry entry;
    bool is_deletion = false;
    std::optional<CopyLedger::Entry> left_behind;  // An older copy under another key.
  };

  void Add(Action action, std::string_view source);
  absl::Status DeleteCopy(const DocumentKey& key, const CopyLedger::Entry& entry);
  absl::Status Settle(const Action& action, const Json& result);

  JsonClient& ordex_;
  const TargetIndex& target_;
  const FieldRenames& renames_;
  CopyLedger& ledger_;
  RejectHook on_reject_;
  JsonDocument json_;
  std::string bulk_;
  std::vector<Action> actions_;
  uint64_t stored_count_ = 0;
  uint64_t deleted_count_ = 0;
};

}  // namespace ordex
