#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/key_value_store.h"
#include "migration/live/source_cluster.h"

namespace ordex {

// What an import has copied from one index into another, kept on disk so that it can go on later.
// An import deletes only what its ledger says it has stored. Changes are seen once committed.
class CopyLedger {
 public:
  struct Entry {
    int64_t sweep = 0;  // The last one that saw the document.
    int64_t seq = 0;    // Its sequence number at the source.
    uint64_t digest = 0;
    DocumentKey copy;  // Its key in the target.
  };

  [[nodiscard]] static absl::StatusOr<std::unique_ptr<KeyValueStore>> OpenStore(
      const std::string& folder);

  // `names` is what was asked for, such as an alias. The other two say exactly which index is
  // meant, and `source` also how its documents are changed.
  CopyLedger(KeyValueStore& store, std::string_view names, std::string_view source,
             std::string_view target);

  [[nodiscard]] absl::StatusOr<std::optional<Entry>> Find(const DocumentKey& key) const;
  [[nodiscard]] absl::Status ForEach(
      absl::FunctionRef<absl::Status(const DocumentKey&, const Entry&)> visit) const;
  // Several documents may go to one key of the target. It is then the copy of the last one stored.
  enum class Owner : uint8_t { kNobody, kThisOne, kAnother };
  [[nodiscard]] absl::StatusOr<Owner> OwnerOf(const DocumentKey& key, const Entry& entry) const;
  // Visits the copies that were made for the same names, but by none of `current`.
  [[nodiscard]] absl::Status ForEachOrphan(
      std::span<const CopyLedger* const> current,
      absl::FunctionRef<absl::Status(const DocumentKey& copy)> visit) const;
  // The sequence number up to which a shard has been copied, or -1.
  [[nodiscard]] absl::StatusOr<int64_t> PositionOf(int64_t shard) const;

  void Note(const DocumentKey& key, const Entry& entry);
  void NoteStored(const DocumentKey& key, const Entry& entry);
  void NoteDeleted(const DocumentKey& copy);
  void Forget(const DocumentKey& key);
  void NotePosition(int64_t shard, int64_t seq);
  [[nodiscard]] absl::Status Commit();

 private:
  KeyValueStore& store_;
  std::string entries_;  // The prefixes of their keys.
  std::string owners_;
  std::string positions_;
  std::vector<std::pair<std::string, std::string>> pending_;
};

}  // namespace ordex
