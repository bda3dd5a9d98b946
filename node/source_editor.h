#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "cluster/write_request.h"
#include "index/schema/document.h"

namespace ordex {

// Works out what a put or a patch leaves in an order, checks that, and parses it for the index.
// Reusable, to save allocations.
class SourceEditor {
 public:
  // Stores new fields in the index's mapping, and returns the schema that results.
  using MappingExtender =
      std::function<absl::StatusOr<std::shared_ptr<const Schema>>(std::span<const FieldSpec>)>;

  struct Context {
    WritePolicy policy;
    std::shared_ptr<const Schema> schema;  // Replaced when the mapping is extended.
    MappingExtender extend_mapping;
  };

  // Whether Edit() needs the order's present source.
  [[nodiscard]] static bool NeedsOldSource(const WriteOp& op, const WritePolicy& policy) {
    return op.kind != WriteOp::Kind::kPut || !policy.may_remove_personal;
  }

  // `old_source` is empty if there is no order or it is not needed. Returns false if the write
  // changes nothing and may be skipped. The mapping is extended only for a write that is good.
  [[nodiscard]] absl::StatusOr<bool> Edit(const WriteOp& op, std::string_view old_source,
                                          Context& context);

  // The result of the last Edit(), on one line.
  [[nodiscard]] std::string_view source() const { return source_; }
  [[nodiscard]] const Document& document() const { return document_; }

 private:
  absl::Status CheckBody(const Json& body, const Context& context);
  absl::Status CheckIdentity(const WriteOp& op, const Json* old_order, const Context& context);

  JsonDocument body_json_;
  JsonDocument old_json_;
  JsonDocument merged_json_;
  JsonDocument kept_json_;
  std::string one_line_;
  std::string merged_;
  std::string kept_;
  std::string_view source_;
  Document document_;
  std::shared_ptr<const Schema> trial_schema_;  // The schema with `new_fields_`, not yet stored.
  std::vector<FieldSpec> new_fields_;
};

}  // namespace ordex
