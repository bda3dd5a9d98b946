#include "index/schema/mapping.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "index/formats.pb.h"

namespace ordex {
namespace {

constexpr std::array<std::string_view, 15> kTypeNames = {
    "object",  "keyword", "text",  "_folded", "boolean",    "date",         "byte",   "short",
    "integer", "long",    "float", "double",  "half_float", "scaled_float", "_opaque"};
constexpr std::array<std::string_view, 7> kReservedNames = {
    "_id", "_index", "_source", "_routing", "_version", "_seq_no", "_primary_term"};

absl::Status CheckPath(std::string_view path) {
  const std::vector<std::string_view> names = Split(path, '.');
  if (path.size() > kMaxPathBytes || names.size() > kMaxFieldDepth) {
    return BadArgument("the field {} is too long or deep; the limits are {} bytes and {} levels",
                       Quoted(path), kMaxPathBytes, kMaxFieldDepth);
  }
  if (std::ranges::any_of(names, [](std::string_view name) { return Trim(name).empty(); })) {
    return BadArgument("the field {} has an empty name", Quoted(path));
  }
  if (std::ranges::contains(kReservedNames, names[0])) {
    return BadArgument("{} is a metadata field and cannot be part of a document", names[0]);
  }
  return absl::OkStatus();
}

class MappingEditor {
 public:
  explicit MappingEditor(Mapping& mapping) : mapping_(mapping), next_version_(mapping.version + 1) {
    for (size_t i = 0; i < mapping.fields.size(); ++i) positions_[mapping.fields[i].path] = i;
  }

  absl::Status Add(const FieldSpec& field) {
    if (FieldSpec* existing = Find(field.path)) return Reconcile(*existing, field);
    RETURN_IF_ERROR(CheckPath(field.path));
    if (const size_t dot = field.path.rfind('.'); dot != std::string::npos) {
      const std::string parent_path = field.path.substr(0, dot);
      if (Find(parent_path) == nullptr) RETURN_IF_ERROR(Add({.path = parent_path}));
      const FieldSpec& parent = *Find(parent_path);
      const bool fits = field.is_multi_field ? parent.type == FieldType::kText || !field.is_dynamic
                                             : parent.type == FieldType::kObject;
      // Another writer got there first. Parsing under its mapping will tell what is wrong.
      if (!fits && field.is_dynamic) return absl::OkStatus();
      if (!fits)
        return BadArgument("{} is not an object, so it cannot hold {}", parent_path, field.path);
    }
    if (mapping_.fields.size() >= kMaxFields) {
      return BadArgument("adding {} would pass the limit of {} fields", field.path, kMaxFields);
    }
    positions_[field.path] = mapping_.fields.size();
    mapping_.fields.push_back(field);
    mapping_.version = next_version_;
    if (field.path != kTitleField || !HasTerms(KindOf(field.type))) return absl::OkStatus();
    return Add({.path = std::string(kFoldedTitleField),
                .type = FieldType::kFolded,
                .is_multi_field = true});
  }

 private:
  FieldSpec* Find(std::string_view path) {
    const auto found = positions_.find(path);
    return found == positions_.end() ? nullptr : &mapping_.fields[found->second];
  }

  absl::Status Reconcile(FieldSpec& existing, const FieldSpec& wanted) {
    if (!wanted.is_dynamic) {
      const bool is_only_a_parent = wanted.type == FieldType::kObject && wanted.options.empty();
      if (wanted.type == existing.type && (wanted.options == existing.options || is_only_a_parent))
        return absl::OkStatus();
      return BadArgument(
          "the field {} is mapped otherwise already; `ordex admin reindex` can change that",
          wanted.path);
    }
    if (existing.is_dynamic && existing.type == FieldType::kLong &&
        wanted.type == FieldType::kDouble) {
      existing.type = FieldType::kDouble;
      mapping_.version = next_version_;
    }
    return absl::OkStatus();
  }

  Mapping& mapping_;
  uint64_t next_version_;
  StringMap<size_t> positions_;
};

}  // namespace

std::string_view NameOf(FieldType type) { return kTypeNames[static_cast<size_t>(type)]; }

std::optional<FieldType> FieldTypeNamed(std::string_view name) {
  const auto* found = std::ranges::find(kTypeNames, name);
  if (found == kTypeNames.end()) return std::nullopt;
  return static_cast<FieldType>(found - kTypeNames.begin());
}

ValueKind KindOf(FieldType type) {
  switch (type) {
    case FieldType::kKeyword: return ValueKind::kKeyword;
    case FieldType::kFolded: return ValueKind::kPassage;
    case FieldType::kText: return ValueKind::kText;
    case FieldType::kHalfFloat:
    case FieldType::kScaledFloat:
    case FieldType::kFloat:
    case FieldType::kDouble: return ValueKind::kFloat;
    default: return ValueKind::kInteger;
  }
}

const FieldSpec* Mapping::Find(std::string_view path) const {
  const auto found = std::ranges::find(fields, path, &FieldSpec::path);
  return found == fields.end() ? nullptr : &*found;
}

absl::Status AddFields(std::span<const FieldSpec> fields, Mapping& mapping) {
  MappingEditor editor(mapping);
  for (const FieldSpec& field : fields) RETURN_IF_ERROR(editor.Add(field));
  return absl::OkStatus();
}

void InheritFields(const Mapping& old, Mapping& mapping) {
  MappingEditor editor(mapping);
  for (const FieldSpec& field : old.fields) {
    const FieldSpec* own = mapping.Find(field.path);
    if (field.type == FieldType::kFolded || (own != nullptr && !own->is_dynamic)) continue;
    if (const size_t dot = field.path.rfind('.'); dot != std::string::npos) {
      const std::string_view parent_path = std::string_view(field.path).substr(0, dot);
      const FieldSpec* parent = mapping.Find(parent_path);
      if (parent == nullptr || parent->type != old.Find(parent_path)->type) continue;
    }
    editor.Add(field).IgnoreError();  // Only a field with no room left is refused.
  }
}

std::string EncodeMapping(const Mapping& mapping) {
  pb::Mapping stored;
  stored.set_version(mapping.version);

  stored.set_merchant_field(mapping.merchant_field);
  stored.set_time_field(mapping.time_field);
  stored.set_id_field(mapping.id_field);
  stored.set_options(mapping.options);
  stored.set_settings(mapping.settings);
  for (const std::string& path : mapping.personal_fields) stored.add_personal_fields(path);
  for (const FieldSpec& field : mapping.fields) {
    pb::Mapping::Field& out = *stored.add_fields();
    out.set_path(field.path);
    out.set_type(std::string(NameOf(field.type)));
    out.set_is_multi_field(field.is_multi_field);
    out.set_is_dynamic(field.is_dynamic);
    out.set_options(field.options);
  }
  return stored.SerializeAsString();
}

absl::StatusOr<Mapping> DecodeMapping(std::string_view bytes) {
  pb::Mapping stored;
  if (!stored.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return Error(Fault::kDamaged, "a stored mapping cannot be read");
  }
  Mapping mapping{.version = stored.version(),

                  .merchant_field = stored.merchant_field(),
                  .time_field = stored.time_field(),
                  .id_field = stored.id_field(),
                  .options = stored.options(),
                  .settings = stored.settings()};
  mapping.personal_fields.assign(stored.personal_fields().begin(), stored.personal_fields().end());
  for (const pb::Mapping::Field& field : stored.fields()) {
    const std::optional<FieldType> type = FieldTypeNamed(field.type());
    if (!type)
      return Error(Fault::kDamaged, "a stored mapping has the unknown type {}", field.type());
    mapping.fields.push_back(
        {field.path(), *type, field.is_multi_field(), field.is_dynamic(), field.options()});
  }
  return mapping;
}

}  // namespace ordex
