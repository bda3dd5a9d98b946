#pragma once

#include <string_view>

#include "base/json_filter.h"
#include "base/json_writer.h"
#include "proxy/route.h"

// What the single-document endpoints and _bulk share.
namespace ordex {

// The options that a write may carry in its URL or its action line. Empty means not given.
struct VersionOptions {
  std::string_view version;
  std::string_view version_type;
  std::string_view if_seq_no;
  std::string_view if_primary_term;
  bool must_create = false;
};

// Requires: `op.kind` is set.
[[nodiscard]] absl::Status ReadVersionOptions(const VersionOptions& options, WriteOp& op);

// What an update wants back of its order. Null for nothing.
using ReturnedSource = std::shared_ptr<const JsonFilter>;

// Reads {"doc": ..., "upsert": ...} into `op`, which then points into the JSON's text.
// `source_option` is that of an action line, or a JSON null.
[[nodiscard]] absl::StatusOr<ReturnedSource> ReadUpdate(const Call& call, const Json& body,
                                                        const Json& source_option, WriteOp& op);
// The member "get", with what the caller wants and may see of the order.
void WriteReturnedSource(const Call& call, std::string_view index, const JsonFilter& wanted,
                         const WriteResult& result, JsonWriter& out);

[[nodiscard]] int HttpStatusOf(const WriteResult& result);

// The members that say how a successful write went, from "_version" on.
void WriteOutcome(const WriteResult& result, bool asked_for_refresh, JsonWriter& out);

[[nodiscard]] inline bool AsksForRefresh(const Call& call) {
  const std::string* refresh = call.target.Find("refresh");
  return refresh != nullptr && (refresh->empty() || *refresh == "true");
}

}  // namespace ordex
