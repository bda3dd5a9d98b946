#pragma once

#include <functional>
#include <string>

#include "migration/field_renames.h"
#include "migration/live/source_cluster.h"

namespace ordex {

// The index of ordex into which an import copies.
struct TargetIndex {
  std::string name;
  std::string uuid;
  std::string merchant_field;   // Empty in a plain index.
  bool takes_order_id = false;  // As the id, as /v1 expects.

  // Creates it if it is missing, with the fields and the analyzers of `sources`, which is the reply
  // to GET /names. `on_note` is told of what it leaves out.
  [[nodiscard]] static absl::StatusOr<TargetIndex> Prepare(
      JsonClient& ordex, const std::string& name, const Json& sources, const FieldRenames& renames,
      const std::function<void(std::string_view)>& on_note);

  // Where a document goes, given its key at the source and its new form.
  [[nodiscard]] DocumentKey KeyOf(const DocumentKey& source_key, const Json& document) const;
};

}  // namespace ordex
