#include "proxy/index_view.h"

#include <array>

#include "cluster/map_edits.h"
#include "cluster/routing.h"
#include "index/schema/definition.h"

namespace ordex {

absl::StatusOr<IndexView> IndexView::Open(const ClusterMap& map, std::string_view name,
                                          const Caller& caller) {
  const auto* index = map.Resolve(name);
  if (index == nullptr && map.aliases.contains(name))
    return BadArgument("the alias {} stands for several indexes, and this needs one", Quoted(name));
  if (index == nullptr) return NoSuchIndex(name);
  RETURN_IF_ERROR(caller.CheckIndex(*index->second.schema));
  return IndexView(map, index->first, index->second, caller);
}

absl::StatusOr<IndexView> IndexView::OpenOrders(const ClusterMap& map, const Caller& caller) {
  static const IndexEntry kNotYetWritten{.schema = *Schema::Compile(StandardOrderMapping())};
  const auto* index = map.Resolve(kOrdersIndex);
  if (index == nullptr && map.aliases.contains(kOrdersIndex))
    return Error(Fault::kConflict,
                 "the alias [orders] stands for several indexes, and /v1 serves one");
  if (index == nullptr) return IndexView(map, kOrdersIndex, kNotYetWritten, caller);
  if (!index->second.schema->is_order_index()) {
    return Error(Fault::kConflict,
                 "the index [orders] was created without a keyword merchant_id and a date "
                 "created_at, so /v1 cannot serve it");
  }
  return IndexView(map, index->first, index->second, caller);
}

ShardId IndexView::HomeOf(std::string_view merchant, std::string_view id) const {
  return schema().is_order_index() ? HomeOfOrder(map_, merchant, id)
                                   : HomeOfDocument(map_, merchant, id);
}

absl::StatusOr<ShardId> IndexView::ArchiveOf(std::string_view merchant) const {
  if (!index_.archived_before)
    return Error(Fault::kDamaged,
                 "the order is marked as archived, but the cluster map knows of no archive");
  return ColdShardOf(map_, merchant);
}

absl::StatusOr<const Field*> IndexView::FindField(std::string_view path) const {
  constexpr std::array<std::string_view, 8> kMetadata = {
      "_index", "_version", "_primary_term", "_source",
      "_type",  "_ignored", "_field_names",  "_nested_path"};
  const Field* field = schema().Find(path);
  // Elasticsearch has these, so "no order has it" would be a wrong answer.
  if (field == nullptr && std::ranges::contains(kMetadata, path))
    return BadArgument("the metadata field [{}] is not supported here", path);
  if (field == nullptr || field->type == FieldType::kObject) return nullptr;
  if (field->is_personal) RETURN_IF_ERROR(AboutField(path, caller_.CheckScope(Scope::kPersonal)));
  if (field->type == FieldType::kOpaque)
    return AboutField(path, BadArgument("a field of the type [{}] is stored and returned, but "
                                        "cannot be searched, sorted or aggregated",
                                        field->type_name));
  return field;
}

absl::StatusOr<std::vector<const Field*>> IndexView::FindFields(std::string_view pattern) const {
  std::vector<const Field*> fields;
  if (!pattern.contains('*')) {
    ASSIGN_OR_RETURN(const Field* field, FindField(pattern));
    if (field != nullptr) fields.push_back(field);
    return fields;
  }
  ASSIGN_OR_RETURN(const auto wildcard,
                   TermPattern::Compile(TermPattern::Kind::kWildcard, pattern));
  for (const Field& field : schema().fields()) {
    const bool has_values = field.type != FieldType::kObject && field.type != FieldType::kOpaque &&
                            field.type != FieldType::kFolded;
    if (has_values && (field.column.id >= kFirstFieldColumn || field.role != Field::Role::kNone) &&
        (!field.is_personal || caller_.Has(Scope::kPersonal)) && wildcard->Matches(field.path))
      fields.push_back(&field);
  }
  return fields;
}

absl::StatusOr<const Field*> IndexView::RequireField(std::string_view path) const {
  ASSIGN_OR_RETURN(const Field* field, FindField(path));
  if (field == nullptr) return BadArgument("the index has no field {}", Quoted(path));
  if (field->type != FieldType::kText) return field;
  // Words would find "paid" in "not paid". A guessed mapping has a keyword beside each text.
  const auto whole = std::ranges::find(field->multi_fields, FieldType::kKeyword, &Field::type);
  if (whole != field->multi_fields.end()) return *whole;
  return BadArgument(
      "the index maps {} as text alone, and this needs a keyword; `ordex admin reindex` can change "
      "that",
      Quoted(path));
}

absl::StatusOr<Query> IndexView::QueryExists(std::string_view path,
                                             std::optional<const Field*> rows) const {
  ASSIGN_OR_RETURN(const Field* leaf, FindField(path));
  if (leaf != nullptr)
    return !rows || leaf->nested_in == *rows ? Query{ExistsQuery{leaf->column}} : MatchNone();
  std::vector<Query> inside;
  if (const Field* object = schema().Find(path)) {
    for (const auto& [name, member] : object->members) {
      if (member->type == FieldType::kOpaque ||
          (member->is_personal && !caller_.Has(Scope::kPersonal)))
        continue;
      ASSIGN_OR_RETURN(inside.emplace_back(), QueryExists(member->path, rows));
    }
  }
  return AnyOf(std::move(inside));
}

absl::Status IndexView::CheckWholeValues(const Field& field) {
  if (field.type != FieldType::kText) return absl::OkStatus();
  return AboutField(
      field.path, BadArgument("a text field cannot be sorted or aggregated; use a keyword field"));
}

JsonFilter IndexView::SourceFilter(JsonFilter wanted) const {
  if (!caller_.Has(Scope::kPersonal)) {
    const std::vector<std::string>& personal = schema().mapping().personal_fields;
    wanted.excludes.insert(wanted.excludes.end(), personal.begin(), personal.end());
  }
  return wanted;
}

void WriteSource(std::string_view source, const JsonFilter& filter, JsonWriter& out) {
  if (filter.keeps_everything()) {
    out.Raw(source);
    return;
  }
  thread_local JsonDocument json;
  const absl::StatusOr<const Json*> parsed = json.ParseObject(source);
  Require(parsed.ok(), "a stored source is a JSON object");
  filter.Apply(**parsed, out);
}

}  // namespace ordex
