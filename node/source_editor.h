#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "cluster/event_fields.h"
#include "cluster/write_request.h"
#include "index/schema/document.h"
#include "index/store/snapshot.h"
#include "node/field_ledger.h"

namespace ordex {

// Works out what a put, a patch or an event leaves in an order, checks that, and parses it for the
// index. Reusable, to save allocations.
class SourceEditor {
 public:
  // Stores new fields in the index's mapping, and returns the schema that results.
  using MappingExtender =
      std::function<absl::StatusOr<std::shared_ptr<const Schema>>(std::span<const FieldSpec>)>;

  struct Context {
    WritePolicy policy;
    std::shared_ptr<const Schema> schema;  // Replaced when the mapping is extended.
    MappingExtender extend_mapping;
    bool is_behind_orders = false;  // The alias, which /v1 serves.
  };

  // `old.source` is empty if there is no order. Returns false if the write changes nothing and may
  // be skipped. The mapping is extended only for a write that is good.
  [[nodiscard]] absl::StatusOr<bool> Edit(const WriteOp& op, StoredText old, Context& context);
  // Makes document() that of a source which was accepted earlier.
  [[nodiscard]] absl::Status Reread(std::string_view source, const Schema& schema);

  // The result of the last Edit(), on one line.
  [[nodiscard]] std::string_view source() const { return source_; }
  [[nodiscard]] std::string_view ledger() const { return ledger_; }
  [[nodiscard]] const Document& document() const { return document_; }

 private:
  // These give the new order, or null if it is as it was.
  absl::StatusOr<const Json*> Patch(const WriteOp& op, const Json& old_order, const Json& body,
                                    const Context& context);
  absl::StatusOr<const Json*> ApplyEvent(const WriteOp& op, const Json* old_order, const Json& body,
                                         const Context& context);
  absl::StatusOr<const Json*> LoadUnderEvents(const Json& old_order, const Json& body);
  absl::StatusOr<const Json*> GuardPersonalFields(const Json* old_order, const Json& order,
                                                  const Context& context);
  void StoreLedger();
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
  std::string_view ledger_;
  std::string new_ledger_;
  FieldLedger field_ledger_;
  EventFields event_fields_;
  Document document_;
  std::shared_ptr<const Schema> trial_schema_;  // The schema with `new_fields_`, not yet stored.
  std::vector<FieldSpec> new_fields_;
};

}  // namespace ordex
