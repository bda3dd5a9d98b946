#pragma once

#include <string_view>

#include "base/json.h"
#include "base/json_writer.h"
#include "cluster/write_request.h"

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

// Reads {"doc": ..., "upsert": ...} into `op`, which then points into the JSON's text.
[[nodiscard]] absl::Status ReadUpdateBody(const Json& body, WriteOp& op);

[[nodiscard]] int HttpStatusOf(const WriteResult& result);

// The members that say how a successful write went, from "_version" on.
void WriteOutcome(const WriteResult& result, JsonWriter& out);

}  // namespace ordex
