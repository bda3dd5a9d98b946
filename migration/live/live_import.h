#pragma once

#include <list>

#include "migration/live/index_import.h"

namespace ordex {

// Copies whatever a name stands for at the source: one index, or those of an alias or a pattern,
// which may change meanwhile.
class LiveImport {
 public:
  struct Outcome {
    IndexImport::Verdict verdict;
    uint64_t stored_count = 0;
    uint64_t deleted_count = 0;
    // Of the copies from indexes that the name no longer stands for. They are never deleted, as
    // nothing says that their orders were.
    uint64_t orphan_count = 0;
  };

  // Its members are the indexes. Refuses an alias that shows only some of their documents.
  [[nodiscard]] static absl::StatusOr<ParsedReply> Describe(JsonClient& source,
                                                            std::string_view names);

  explicit LiveImport(IndexImport::Parts parts) : parts_(std::move(parts)) {}

  // See IndexImport for these three.
  [[nodiscard]] absl::Status CatchUp();
  [[nodiscard]] absl::Status Sweep();
  [[nodiscard]] absl::StatusOr<Outcome> Check();

  // Makes the source's latest writes searchable, if the login may.
  [[nodiscard]] absl::Status Refresh();

 private:
  absl::Status Resolve();
  absl::Status CountOrphans(Outcome& outcome);
  [[nodiscard]] Outcome CountWrites() const;

  IndexImport::Parts parts_;
  std::list<IndexImport> imports_;
  std::list<IndexImport> ended_;
  bool may_refresh_ = true;
};

}  // namespace ordex
