#include "index/schema/schema.h"

#include <algorithm>

#include "base/json_filter.h"
#include "base/json_read.h"

namespace ordex {
namespace {

std::string_view OrEmptyObject(std::string_view json) { return json.empty() ? "{}" : json; }

}  // namespace

absl::StatusOr<std::shared_ptr<const Schema>> Schema::Compile(Mapping mapping) {
  std::shared_ptr<Schema> schema(new Schema(std::move(mapping)));
  const Mapping& source = schema->mapping_;
  ASSIGN_OR_RETURN(schema->settings_,
                   schema->settings_json_.ParseObject(OrEmptyObject(source.settings)));
  JsonDocument json;
  ASSIGN_OR_RETURN(const Json* options, json.ParseObject(OrEmptyObject(source.options)));
  RETURN_IF_ERROR(ApplyOptions(*options, schema->settings(), schema->fields_.emplace_back()));
  schema->requires_routing_ =
      !schema->is_order_index() && (*options)["_routing"]["required"].text == "true";
  uint32_t column = kFirstFieldColumn;
  for (const FieldSpec& spec : source.fields) {
    RETURN_IF_ERROR(AboutField(spec.path, schema->AddField(spec, column)));
    column += 2;
  }
  for (const FieldSpec& spec : source.fields)
    RETURN_IF_ERROR(AboutField(spec.path, schema->LinkCopies(spec)));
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
            .is_dynamic = spec.is_dynamic});
  const std::string_view path = field.path;
  const size_t dot = path.rfind('.');
  Field* parent = dot == std::string_view::npos ? &fields_.front() : by_path_[path.substr(0, dot)];
  if (parent == nullptr) return Error(Fault::kDamaged, "its parent is not in the mapping");
  field.dynamic = parent->dynamic;
  field.nested_in = parent->is_nested ? parent : parent->nested_in;
  JsonDocument json;
  ASSIGN_OR_RETURN(const Json* options, json.ParseObject(OrEmptyObject(spec.options)));
  RETURN_IF_ERROR(ApplyOptions(*options, settings(), field));
  if (spec.is_multi_field) {
    parent->multi_fields.push_back(&field);
  } else {
    parent->members[path.substr(dot + 1)] = &field;
  }
  by_path_[path] = &field;
  return absl::OkStatus();
}

absl::Status Schema::LinkCopies(const FieldSpec& spec) {
  if (!spec.options.contains("copy_to")) return absl::OkStatus();
  JsonDocument json;
  ASSIGN_OR_RETURN(const Json* options, json.ParseObject(spec.options));
  ASSIGN_OR_RETURN(const std::vector<std::string> paths, ReadTexts((*options)["copy_to"]));
  Field& field = *by_path_[spec.path];
  for (const std::string& path : paths) {
    const auto found = by_path_.find(path);
    const Field* level = &field;
    while (found != by_path_.end() && level != nullptr &&
           level->nested_in != found->second->nested_in)
      level = level->nested_in;
    if (found == by_path_.end() || level == nullptr || found->second->type == FieldType::kObject ||
        found->second->type == FieldType::kOpaque || path == mapping_.merchant_field ||
        path == mapping_.time_field || path == mapping_.id_field) {
      return BadArgument(
          "it cannot be copied to {}, which must be mapped, hold values, and be on its level or "
          "above",
          Quoted(path));
    }
    field.copy_to.push_back(found->second);
    for (Field& other : fields_)
      other.is_personal |= field.is_personal && CoversPath(path, other.path);
  }
  return absl::OkStatus();
}

absl::Status Schema::AssignRole(const std::string& path, Field::Role role) {
  if (path.empty()) return absl::OkStatus();
  const FieldType type = role == Field::Role::kTime ? FieldType::kDate : FieldType::kKeyword;
  const auto found = by_path_.find(path);
  if (found == by_path_.end() || found->second->type != type ||
      mapping_.Find(path)->is_multi_field || found->second->nested_in != nullptr ||
      found->second->analyzer.tokenizer) {
    return AboutField(
        path, BadArgument("an order index needs it mapped as a {}, not nested or normalized",
                          NameOf(type)));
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
