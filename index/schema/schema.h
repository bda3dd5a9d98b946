#pragma once

#include <deque>
#include <memory>
#include <string_view>
#include <vector>

#include "index/schema/field.h"

namespace ordex {

// A mapping, checked and arranged for fast look-ups. Immutable.
class Schema {
 public:
  [[nodiscard]] static absl::StatusOr<std::shared_ptr<const Schema>> Compile(Mapping mapping);

  [[nodiscard]] const Mapping& mapping() const { return mapping_; }
  [[nodiscard]] bool is_order_index() const { return !mapping_.merchant_field.empty(); }
  // Of every write to a plain index.
  [[nodiscard]] bool requires_routing() const { return requires_routing_; }
  // What orders are sorted by within a merchant; kAbsentColumn in a plain index.
  [[nodiscard]] ColumnRef time_column() const { return time_column_; }

  // The document itself, as an object.
  [[nodiscard]] const Field& root() const { return fields_.front(); }
  [[nodiscard]] const std::deque<Field>& fields() const { return fields_; }
  // As one flat object.
  [[nodiscard]] const Json& settings() const { return *settings_; }
  // By full path. Also finds _id, _routing and _seq_no. Null if there is no such field.
  [[nodiscard]] const Field* Find(std::string_view path) const;

 private:
  explicit Schema(Mapping mapping) : mapping_(std::move(mapping)) {}
  absl::Status AddField(const FieldSpec& spec, uint32_t column);
  absl::Status LinkCopies(const FieldSpec& spec);
  absl::Status AssignRole(const std::string& path, Field::Role role);

  Mapping mapping_;
  JsonDocument settings_json_;
  const Json* settings_ = nullptr;
  bool requires_routing_ = false;
  ColumnRef time_column_ = kAbsentColumn;
  std::deque<Field> fields_;
  absl::flat_hash_map<std::string_view, Field*> by_path_;
};

}  // namespace ordex
