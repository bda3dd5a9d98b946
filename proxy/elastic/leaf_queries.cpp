#include "proxy/elastic/leaf_queries.h"

#include "base/json_read.h"
#include "base/timestamp.h"
#include "index/query/field_queries.h"

namespace ordex {
namespace {

using Pattern = TermPattern::Kind;

// {"field": value}, or {"field": {"value": value, ...options}}.
struct Leaf {
  const Field* field;  // Null if it is not mapped.
  const Json& options;
  std::string_view text;

  // Runs `build`, unless there is nothing to search, and puts the field's name on its error.
  template <typename Build>
  [[nodiscard]] absl::StatusOr<Query> Then(Build build) const {
    if (field == nullptr) return MatchNone();
    absl::StatusOr<Query> query = build();
    if (!query.ok()) return AboutField(field->path, query.status());
    return query;
  }
};

// `names` starts with that of the value.
absl::StatusOr<Leaf> ReadLeaf(const IndexView& index, const Json& json,
                              std::initializer_list<std::string_view> names) {
  ASSIGN_OR_RETURN(const Json* member, OnlyMember(json, json.key));
  if (member->is_object()) RETURN_IF_ERROR(ExpectMembers(*member, json.key, names));
  const Json* value = member->is_object() ? member->Find(*names.begin()) : member;
  if (value == nullptr) value = member->Find(json.key);  // "wildcard" may stand for "value".
  if (value == nullptr || !value->is_scalar()) {
    return Error(Fault::kBadSyntax, "[{}] needs a single value for {}", json.key,
                 Quoted(member->key));
  }
  ASSIGN_OR_RETURN(const Field* field, index.FindField(member->key));
  return Leaf{field, *member, value->text};
}

absl::StatusOr<Query> EqualsAny(const IndexView& index, std::string_view path, const Json& array) {
  std::vector<std::string_view> values;
  for (const Json& value : array) {
    if (value.is_scalar()) values.push_back(value.text);
  }
  if (!array.is_array() || values.size() != array.size) {
    return AboutField(path, Error(Fault::kBadSyntax, "expected a list of strings or numbers"));
  }
  ASSIGN_OR_RETURN(const Field* field, index.FindField(path));
  return Leaf{field, array, {}}.Then([&] { return QueryEquals(*field, values); });
}

// Of gt and gte, or the older from and include_lower, the last one written counts.
absl::StatusOr<std::optional<Bound>> ReadBound(const Json& range, std::string_view exclusive,
                                               std::string_view inclusive, std::string_view older,
                                               std::string_view older_flag) {
  std::optional<std::string_view> value;
  bool is_inclusive = true;
  for (const Json& member : range) {
    if (member.key == older_flag) {
      ASSIGN_OR_RETURN(is_inclusive, ReadBoolean(member, true));
    } else if (member.key == exclusive || member.key == inclusive || member.key == older) {
      ASSIGN_OR_RETURN(value, ReadText(member));
      if (member.is_null()) value.reset();
      if (member.key != older) is_inclusive = member.key == inclusive;
    }
  }
  return value ? std::optional(Bound{*value, is_inclusive}) : std::nullopt;
}

}  // namespace

absl::StatusOr<Query> ParseTermQuery(const IndexView& index, const Json& json) {
  ASSIGN_OR_RETURN(const Leaf leaf, ReadLeaf(index, json, {"value", "case_insensitive"}));
  ASSIGN_OR_RETURN(const bool any_case, ReadBoolean(leaf.options["case_insensitive"], false));
  return leaf.Then([&] {
    return any_case
               ? QueryPattern(*leaf.field, Pattern::kWildcardAnyCase, EscapeWildcard(leaf.text))
               : QueryEquals(*leaf.field, {&leaf.text, 1});
  });
}

absl::StatusOr<Query> ParseTermsQuery(const IndexView& index, const Json& json) {
  ASSIGN_OR_RETURN(const Json* member, OnlyMember(json, "terms"));
  return EqualsAny(index, member->key, *member);
}

absl::StatusOr<Query> ParseIdsQuery(const IndexView& index, const Json& json) {
  RETURN_IF_ERROR(ExpectMembers(json, "ids", {"values"}));
  return EqualsAny(index, "_id", json["values"]);
}

absl::StatusOr<Query> ParseRangeQuery(const IndexView& index, const Json& json) {
  ASSIGN_OR_RETURN(const Json* range, OnlyMember(json, "range"));
  RETURN_IF_ERROR(ExpectMembers(
      *range, "range",
      {"gte", "lt", "gt", "lte", "from", "to", "include_lower", "include_upper", "time_zone"}));
  ASSIGN_OR_RETURN(const std::optional<Bound> lower,
                   ReadBound(*range, "gt", "gte", "from", "include_lower"));
  ASSIGN_OR_RETURN(const std::optional<Bound> upper,
                   ReadBound(*range, "lt", "lte", "to", "include_upper"));
  absl::TimeZone zone = absl::UTCTimeZone();
  if (const Json& name = (*range)["time_zone"]; !name.is_null()) {
    ASSIGN_OR_RETURN(zone, ParseTimeZone(name.text));
  }
  ASSIGN_OR_RETURN(const Field* field, index.FindField(range->key));
  return Leaf{field, *range, {}}.Then([&] { return QueryRange(*field, lower, upper, zone); });
}

absl::StatusOr<Query> ParseExistsQuery(const IndexView& index, const Json& json) {
  RETURN_IF_ERROR(ExpectMembers(json, "exists", {"field"}));
  ASSIGN_OR_RETURN(const std::string_view path, ReadText(json["field"]));
  if (path.empty() || path.find('*') != std::string_view::npos) {
    return Error(Fault::kBadSyntax, "[exists] needs the name of one field");
  }
  return index.QueryExists(path);
}

absl::StatusOr<Query> ParsePrefixQuery(const IndexView& index, const Json& json) {
  ASSIGN_OR_RETURN(const Leaf leaf, ReadLeaf(index, json, {"value", "case_insensitive"}));
  ASSIGN_OR_RETURN(const bool any_case, ReadBoolean(leaf.options["case_insensitive"], false));
  return leaf.Then([&] {
    return any_case ? QueryPattern(*leaf.field, Pattern::kWildcardAnyCase,
                                   EscapeWildcard(leaf.text) + '*')
                    : QueryPrefix(*leaf.field, leaf.text);
  });
}

absl::StatusOr<Query> ParseWildcardQuery(const IndexView& index, const Json& json) {
  ASSIGN_OR_RETURN(const Leaf leaf,
                   ReadLeaf(index, json, {"value", "wildcard", "case_insensitive"}));
  ASSIGN_OR_RETURN(const bool any_case, ReadBoolean(leaf.options["case_insensitive"], false));
  return leaf.Then([&] {
    return QueryPattern(*leaf.field, any_case ? Pattern::kWildcardAnyCase : Pattern::kWildcard,
                        leaf.text);
  });
}

absl::StatusOr<Query> ParseMatchQuery(const IndexView& index, const Json& json) {
  ASSIGN_OR_RETURN(const Leaf leaf,
                   ReadLeaf(index, json, {"query", "operator", "minimum_should_match"}));
  return leaf.Then([&]() -> absl::StatusOr<Query> {
    ASSIGN_OR_RETURN(const std::string_view join, ReadText(leaf.options["operator"], "or"));
    const bool needs_all = EqualsIgnoringCase(join, "and");
    if (!needs_all && !EqualsIgnoringCase(join, "or"))
      return BadArgument("the operator {} is neither and nor or", Quoted(join));
    ASSIGN_OR_RETURN(std::vector<Query> words, QueryEachWord(*leaf.field, leaf.text));
    ASSIGN_OR_RETURN(const uint32_t needed,
                     ReadMinimumShouldMatch(leaf.options["minimum_should_match"], words.size()));
    if (words.size() <= 1) return AnyOf(std::move(words));
    if (needs_all) return AllOf(std::move(words));
    return Query{BoolQuery{.should = std::move(words), .min_should = std::max(needed, 1U)}};
  });
}

absl::StatusOr<Query> ParsePhraseQuery(const IndexView& index, const Json& json) {
  ASSIGN_OR_RETURN(const Leaf leaf, ReadLeaf(index, json, {"query", "slop"}));
  RETURN_IF_ERROR(ReadInteger(leaf.options["slop"], 0, 0, 0).status());
  return leaf.Then([&] { return QueryPhrase(*leaf.field, leaf.text); });
}

absl::StatusOr<uint32_t> ReadMinimumShouldMatch(const Json& json, size_t clause_count) {
  ASSIGN_OR_RETURN(std::string_view text, ReadText(json, "0"));
  const bool is_share = text.ends_with('%');
  if (is_share) text.remove_suffix(1);
  ASSIGN_OR_RETURN(const int64_t number,
                   ParseInteger("minimum_should_match", text, -INT16_MAX, INT16_MAX));
  const auto count = static_cast<int64_t>(clause_count);
  const int64_t part = is_share ? count * number / 100 : number;
  return static_cast<uint32_t>(std::max<int64_t>(number < 0 ? count + part : part, 0));
}

}  // namespace ordex
