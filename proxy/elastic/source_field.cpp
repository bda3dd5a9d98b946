#include "proxy/elastic/source_field.h"

namespace ordex {
namespace {

// A name in the source may have dots of its own.
void CollectAt(const Json& json, std::string_view path, const Field& field,
               std::vector<std::string_view>& values) {
  if (path.empty() && json.is_scalar()) values.push_back(json.text);
  if (path.empty() && json.is_null() && field.null_value) values.emplace_back(*field.null_value);
  for (const Json& inside : json) {
    if (json.is_array()) {
      CollectAt(inside, path, field, values);
    } else if (!path.empty() && (path == inside.key || (path.starts_with(inside.key) &&
                                                        path[inside.key.size()] == '.'))) {
      CollectAt(inside, path.substr(std::min(inside.key.size() + 1, path.size())), field, values);
    }
  }
}

}  // namespace

absl::StatusOr<std::vector<SourceField>> SourceField::Find(const QueryScope& scope,
                                                           std::string_view pattern) {
  ASSIGN_OR_RETURN(const std::vector<const Field*> fields, scope.index.FindFields(pattern));
  const std::string prefix = scope.nested != nullptr ? scope.nested->path + '.' : "";
  std::vector<SourceField> found;
  for (const Field* field : fields) {
    std::string_view path = field->path;
    const Field* parent = scope.index.schema().Find(path.substr(0, path.rfind('.')));
    if (parent != nullptr && parent->type != FieldType::kObject) path = parent->path;
    if (path.starts_with(prefix)) {
      found.push_back({field, path.substr(prefix.size())});
    } else if (field->column.id < kFirstFieldColumn && path.starts_with('_')) {
      found.push_back({field, path});
    }
  }
  return found;
}

std::vector<std::string_view> SourceField::ValuesIn(const Json& source) const {
  std::vector<std::string_view> values;
  CollectAt(source, path, *field, values);
  return values;
}

}  // namespace ordex
