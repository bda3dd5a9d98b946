#include "index/schema/schema.h"

#include <algorithm>

#include "base/json_filter.h"

namespace ordex {

absl::StatusOr<std::shared_ptr<const Schema>> Schema::Compile(Mapping mapping) {
  std::shared_ptr<Schema> schema(new Schema(std::move(mapping)));
  const Mapping& source = schema->mapping_;
  schema->fields_.emplace_back();
  uint32_t column = kFirstFieldColumn;
  for (const FieldSpec& spec : source.fields) {
    RETURN_IF_ERROR(AboutField(spec.path, schema->AddField(spec, column++)));
  }
  RETURN_IF_ERROR(schema->AssignRole(source.merchant_field, Field::Role::kMerchant));
  RETURN_IF_ERROR(schema->AssignRole(source.time_field, Field::Role::kTime));
  RETURN_IF_ERROR(schema->AssignRole(source.id_field, Field::Role::kId));

  const auto add_metadata = [&](const char* path, FieldType type, ColumnRef metadata) {
    Field& field =
        schema->fields_.emplace_back(Field{.path = path, .type = type, .column = metadata});
    schema->by_path_[field.path] = &field;
  };
  add_metadata("_id", FieldType::kKeyword, kIdColumn);
  add_metadata("_seq_no", FieldType::kLong, kSeqColumn);
  add_metadata("_routing", FieldType::kKeyword,
               schema->is_order_index() ? kMerchantColumn : kRoutingColumn);
  return schema;
}

absl::Status Schema::AddField(const FieldSpec& spec, uint32_t column) {
  Field& field = fields_.emplace_back(
      Field{.path = spec.path,
            .type = spec.type,
            .column = {column, KindOf(spec.type)},
            .is_personal = std::ranges::any_of(
                mapping_.personal_fields,
                [&](const std::string& pattern) { return CoversPath(pattern, spec.path); }),
            .is_dynamic = spec.is_dynamic,
            .ignore_above = spec.ignore_above});
  if (spec.type == FieldType::kText) {
    ASSIGN_OR_RETURN(field.analyzer, FindAnalyzer(spec.analyzer));
    ASSIGN_OR_RETURN(
        field.search_analyzer,
        FindAnalyzer(spec.search_analyzer.empty() ? spec.analyzer : spec.search_analyzer));
  }
  const std::string_view path = field.path;
  const size_t dot = path.rfind('.');
  Field* parent = dot == std::string_view::npos ? &fields_.front() : by_path_[path.substr(0, dot)];
  if (parent == nullptr) return Error(Fault::kDamaged, "its parent is not in the mapping");
  if (spec.is_multi_field) {
    parent->multi_fields.push_back(&field);
  } else {
    parent->members[path.substr(dot + 1)] = &field;
  }
  by_path_[path] = &field;
  return absl::OkStatus();
}

absl::Status Schema::AssignRole(const std::string& path, Field::Role role) {
  if (path.empty()) return absl::OkStatus();
  const FieldType type = role == Field::Role::kTime ? FieldType::kDate : FieldType::kKeyword;
  const auto found = by_path_.find(path);
  if (found == by_path_.end() || found->second->type != type ||
      mapping_.Find(path)->is_multi_field) {
    return AboutField(path, BadArgument("an order index needs it mapped as a {}", NameOf(type)));
  }
  Field& field = *found->second;
  if (field.is_personal || field.role != Field::Role::kNone) {
    return AboutField(path, BadArgument("it places the order, so it cannot also be personal or "
                                        "have a second role"));
  }
  field.role = role;
  // The row's identity already holds these two, so they need no column of their own.
  if (role == Field::Role::kMerchant) field.column = kMerchantColumn;
  if (role == Field::Role::kId) field.column = kIdColumn;
  if (role == Field::Role::kTime) time_column_ = field.column;
  return absl::OkStatus();
}

const Field* Schema::Find(std::string_view path) const {
  const auto found = by_path_.find(path);
  return found == by_path_.end() ? nullptr : found->second;
}

}  // namespace ordex
