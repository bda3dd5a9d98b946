#include "proxy/elastic/sort_parser.h"

#include "base/json_read.h"

namespace ordex {
namespace {

constexpr size_t kMaxSortKeys = 16;

absl::Status ReadMode(const Json& json, SortKey& key) {
  ASSIGN_OR_RETURN(const std::string_view mode, ReadText(json, key.descending ? "max" : "min"));
  key.by_largest = mode == "max";
  if (mode == "min" || mode == "max") return absl::OkStatus();
  if (mode == "sum") key.mode = SortKey::Mode::kSum;
  if (mode == "avg") key.mode = SortKey::Mode::kAverage;
  if (mode == "median") key.mode = SortKey::Mode::kMedian;
  if (key.mode != SortKey::Mode::kOneValue && !HasTerms(key.column.kind)) return absl::OkStatus();
  return BadArgument("the sort mode {} is not min or max, or for numbers sum, avg or median",
                     Quoted(mode));
}

absl::Status ReadMissing(const Json& json, const Field* field, SortKey& key) {
  ASSIGN_OR_RETURN(const std::string_view missing, ReadText(json, "_last"));
  key.missing_first = missing == "_first";
  if (missing == "_last" || missing == "_first" || field == nullptr) return absl::OkStatus();
  if (HasTerms(key.column.kind)) {
    key.missing = std::string(missing);
  } else {
    ASSIGN_OR_RETURN(key.missing, ParseValue(*field, missing));
  }
  return absl::OkStatus();
}

// `options` is null, "asc", "desc" or an object.
absl::StatusOr<SortKey> ReadSortKey(const QueryScope& scope, std::string_view path,
                                    const Json& options) {
  if (options.is_object())
    RETURN_IF_ERROR(
        ExpectMembers(options, "sort", {"order", "mode", "missing", "unmapped_type", "nested"}));
  if (const Json& nested = options["nested"]; !nested.is_null())
    RETURN_IF_ERROR(ExpectMembers(nested, "nested", {"path"}));
  // Outside a pinned view rows have no lasting places, so the order of the index is that of the
  // ids.
  ASSIGN_OR_RETURN(const Field* field, scope.index.FindField(path == "_doc" ? "_id" : path));
  SortKey key;
  if (path == "_score") {
    key = {kScoreColumn, FieldType::kFloat};
  } else if (path == "_doc" && scope.nested != nullptr) {
    key = {kItemColumn};
  } else if ((path == "_doc" || path == "_shard_doc") && scope.index.pin() != nullptr) {
    key = {kPlaceColumn};
  } else if (path == "_shard_doc") {
    return BadArgument("sorting by [_shard_doc] needs a point in time");
  } else if (field != nullptr) {
    RETURN_IF_ERROR(IndexView::CheckWholeValues(*field));
    if (scope.nested != nullptr && field->nested_in != scope.nested &&
        field->column.id >= kFirstFieldColumn)
      return BadArgument(
          "the items of {} cannot be sorted by {}, which is not one of their own fields",
          Quoted(scope.nested->path), Quoted(path));
    key = {field->column, field->type};
    // As on Elasticsearch, an order has its items' values only where the sort says [nested].
    if (field->nested_in != nullptr && scope.nested == nullptr && options["nested"].is_null())
      key.column.id = kAbsentColumn.id;
  } else if (const std::optional<FieldType> type = FieldTypeNamed(options["unmapped_type"].text)) {
    key = {{kAbsentColumn.id, KindOf(*type)}, *type};
  } else {
    return BadArgument("No mapping found for [{}] in order to sort on", path);
  }
  ASSIGN_OR_RETURN(key.descending, ReadDescending(options.is_object() ? options["order"] : options,
                                                  path == "_score"));
  RETURN_IF_ERROR(ReadMode(options["mode"], key));
  RETURN_IF_ERROR(AboutField("missing", ReadMissing(options["missing"], field, key)));
  return key;
}

}  // namespace

absl::StatusOr<std::vector<SortKey>> ParseSort(const QueryScope& scope, const Json& json,
                                               const std::string* parameter) {
  std::vector<SortKey> keys;
  keys.reserve(4);
  const auto add = [&](std::string_view path, const Json& options) -> absl::Status {
    if (keys.size() == kMaxSortKeys)
      return BadArgument("a sort takes at most {} keys", kMaxSortKeys);
    ASSIGN_OR_RETURN(keys.emplace_back(), ReadSortKey(scope, path, options));
    return absl::OkStatus();
  };
  if (parameter != nullptr) {
    for (const std::string_view entry : Split(*parameter, ',')) {
      const size_t colon = entry.rfind(':');
      const std::string_view order = colon == std::string_view::npos ? "" : entry.substr(colon + 1);
      RETURN_IF_ERROR(
          add(entry.substr(0, colon), {.type = order.empty() ? JsonType::kNull : JsonType::kString,
                                       .text = order,
                                       .raw = order}));
    }
  } else if (!json.is_null()) {
    for (const Json* entry : json.OneOrMany()) {
      if (!entry->is_object()) RETURN_IF_ERROR(add(entry->text, Json()));
      for (const Json& member : *entry) RETURN_IF_ERROR(add(member.key, member));
    }
  }
  return keys;
}

absl::StatusOr<bool> ReadDescending(const Json& json, bool fallback) {
  if (json.is_null()) return fallback;
  if (EqualsIgnoringCase(json.text, "desc")) return true;
  if (EqualsIgnoringCase(json.text, "asc")) return false;
  return BadArgument("the order {} is neither asc nor desc", Quoted(json.raw));
}

}  // namespace ordex
