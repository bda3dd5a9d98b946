#include "proxy/elastic/leaf_queries.h"

#include <algorithm>

#include "base/json_read.h"
#include "base/utf8.h"
#include "index/query/field_queries.h"
#include "proxy/elastic/value_style.h"

namespace ordex {
namespace {

using Pattern = TermPattern::Kind;

// By its own name or by an alias.
ScoredQuery IsInIndex(const IndexView& index, std::span<const std::string_view> names) {
  const bool is_named = std::ranges::any_of(names, [&index](std::string_view name) {
    const auto alias = index.map().aliases.find(name);
    return name == index.name() ||
           (alias != index.map().aliases.end() && alias->second.contains(index.name()));
  });
  return {is_named ? MatchAll() : MatchNone()};
}

ParsedQuery EqualsAny(const QueryScope& scope, std::string_view path, const Json& array) {
  std::vector<std::string_view> values;
  for (const Json& value : array) {
    if (value.is_scalar()) values.push_back(value.text);
  }
  if (!array.is_array() || values.size() != array.size)
    return AboutField(path, Error(Fault::kBadSyntax, "expected a list of strings or numbers"));
  if (path == "_index") return IsInIndex(scope.index, values);
  ASSIGN_OR_RETURN(const Field* field, scope.FindField(path));
  if (field == nullptr) return ScoredQuery{MatchNone()};
  return AsLeaf(scope, *field, QueryEquals(*field, values));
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

ParsedQuery QueryLike(const QueryScope& scope, const Leaf& leaf, Pattern exact, Pattern any_case) {
  ASSIGN_OR_RETURN(const bool ignores_case, ReadBoolean(leaf.options["case_insensitive"], false));
  if (leaf.field == nullptr) return ScoredQuery{MatchNone()};
  return AsLeaf(scope, *leaf.field,
                QueryPattern(*leaf.field, ignores_case ? any_case : exact, leaf.text));
}

absl::StatusOr<int> EditsFor(std::string_view term, std::string_view edits) {
  if (edits == "0" || edits == "1" || edits == "2") return edits[0] - '0';
  const std::vector<std::string_view> parts = Split(edits, ':');
  const std::vector<std::string_view> steps = Split(parts.size() == 2 ? parts[1] : "3,6", ',');
  const std::optional<int> one = ParseNumber<int>(steps.front());
  const std::optional<int> two = ParseNumber<int>(steps.back());
  if (!EqualsIgnoringCase(parts[0], "auto") || parts.size() > 2 || steps.size() != 2 || !one ||
      !two)
    return BadArgument("the fuzziness {} is not 0, 1, 2 or AUTO", Quoted(edits));
  const auto length = static_cast<int64_t>(CountCodePoints(term));
  return (length >= *one ? 1 : 0) + (length >= *two ? 1 : 0);
}

}  // namespace

absl::StatusOr<Leaf> ReadLeaf(const QueryScope& scope, const Json& json,
                              std::initializer_list<std::string_view> names) {
  ASSIGN_OR_RETURN(const Json* member, OnlyMember(json, json.key));
  if (member->is_object()) RETURN_IF_ERROR(ExpectMembers(*member, json.key, names));
  const Json* value = member->is_object() ? member->Find(*names.begin()) : member;
  if (value == nullptr) value = member->Find(json.key);  // "wildcard" may stand for "value".
  if (value == nullptr || !value->is_scalar())
    return Error(Fault::kBadSyntax, "[{}] needs a single value for {}", json.key,
                 Quoted(member->key));
  ASSIGN_OR_RETURN(const Field* field, scope.FindField(member->key));
  return Leaf{field, *member, value->text};
}

ParsedQuery AsLeaf(const QueryScope& scope, const Field& field, absl::StatusOr<Query> query) {
  if (!query.ok()) return AboutField(field.path, query.status());
  RETURN_IF_ERROR(scope.Count(*query));
  return ScoredQuery{*std::move(query)};
}

ParsedQuery QueryTerm(const QueryScope& scope, const Field& field, std::string_view term) {
  ASSIGN_OR_RETURN(ScoredQuery leaf, AsLeaf(scope, field, QueryEquals(field, {&term, 1})));
  if (scope.is_scored && field.type == FieldType::kText)
    leaf.scoring = {
        .kind = Scoring::Kind::kText, .weight = 1, .phrase = {field.column, {std::string(term)}}};
  return leaf;
}

ParsedQuery QueryHasValue(const QueryScope& scope, std::string_view path) {
  ASSIGN_OR_RETURN(Query query, scope.index.QueryExists(path, scope.nested));
  RETURN_IF_ERROR(scope.Count(query));
  return ScoredQuery{std::move(query)};
}

ParsedQuery QueryFuzzy(const QueryScope& scope, const Field& field, std::string_view term,
                       const Fuzziness& fuzziness) {
  ASSIGN_OR_RETURN(const int edits, EditsFor(term, fuzziness.edits));
  return AsLeaf(
      scope, field,
      QueryPattern(field, Pattern::kFuzzy,
                   DescribeFuzzy(term, edits, fuzziness.same_characters, fuzziness.allows_swaps)));
}

ParsedQuery ParseTermQuery(const QueryScope& scope, const Json& json) {
  if (const Json& name = json["_index"].is_object() ? json["_index"]["value"] : json["_index"];
      json.size == 1 && name.is_scalar())
    return IsInIndex(scope.index, {&name.text, 1});
  ASSIGN_OR_RETURN(const Leaf leaf,
                   ReadLeaf(scope, json, {"value", "case_insensitive", "boost", "_name"}));
  ASSIGN_OR_RETURN(const bool any_case, ReadBoolean(leaf.options["case_insensitive"], false));
  if (leaf.field == nullptr) return ScoredQuery{MatchNone()};
  if (!any_case) return QueryTerm(scope, *leaf.field, leaf.text);
  return AsLeaf(scope, *leaf.field,
                QueryPattern(*leaf.field, Pattern::kWildcardAnyCase, EscapeWildcard(leaf.text)));
}

ParsedQuery ParseTermsQuery(const QueryScope& scope, const Json& json) {
  RETURN_IF_ERROR(ExpectObject(json, "terms"));
  const Json* list = nullptr;
  for (const Json& member : json) {
    if ((member.key == "boost" || member.key == "_name") && member.is_scalar()) continue;
    if (list != nullptr)
      return Error(Fault::kBadSyntax, "[terms] takes one field, but also has {}",
                   Quoted(member.key));
    list = &member;
  }
  if (list == nullptr) return Error(Fault::kBadSyntax, "[terms] needs a field");
  return EqualsAny(scope, list->key, *list);
}

ParsedQuery ParseIdsQuery(const QueryScope& scope, const Json& json) {
  RETURN_IF_ERROR(ExpectMembers(json, "ids", {"values", "boost", "_name"}));
  return EqualsAny(scope, "_id", json["values"]);
}

ParsedQuery ParseRangeQuery(const QueryScope& scope, const Json& json) {
  ASSIGN_OR_RETURN(const Json* range, OnlyMember(json, "range"));
  RETURN_IF_ERROR(ExpectMembers(*range, "range",
                                {"gte", "lt", "gt", "lte", "from", "to", "include_lower",
                                 "include_upper", "time_zone", "format", "boost", "_name"}));
  ASSIGN_OR_RETURN(const std::optional<Bound> lower,
                   ReadBound(*range, "gt", "gte", "from", "include_lower"));
  ASSIGN_OR_RETURN(const std::optional<Bound> upper,
                   ReadBound(*range, "lt", "lte", "to", "include_upper"));
  ASSIGN_OR_RETURN(const Field* field, scope.FindField(range->key));
  ASSIGN_OR_RETURN(const ValueStyle dates, ReadValueStyle(*range, field));
  if (field == nullptr) return ScoredQuery{MatchNone()};
  return AsLeaf(scope, *field,
                QueryRange(*field, lower, upper, {dates.zone, &dates.format, scope.now}));
}

ParsedQuery ParseExistsQuery(const QueryScope& scope, const Json& json) {
  RETURN_IF_ERROR(ExpectMembers(json, "exists", {"field", "boost", "_name"}));
  ASSIGN_OR_RETURN(const std::string_view path, ReadText(json["field"]));
  if (path.empty() || path.contains('*'))
    return Error(Fault::kBadSyntax, "[exists] needs the name of one field");
  return QueryHasValue(scope, path);
}

ParsedQuery ParsePrefixQuery(const QueryScope& scope, const Json& json) {
  ASSIGN_OR_RETURN(const Leaf leaf,
                   ReadLeaf(scope, json, {"value", "case_insensitive", "boost", "_name"}));
  ASSIGN_OR_RETURN(const bool any_case, ReadBoolean(leaf.options["case_insensitive"], false));
  if (leaf.field == nullptr) return ScoredQuery{MatchNone()};
  return AsLeaf(scope, *leaf.field,
                any_case ? QueryPattern(*leaf.field, Pattern::kWildcardAnyCase,
                                        EscapeWildcard(leaf.text) + '*')
                         : QueryPrefix(*leaf.field, leaf.text));
}

ParsedQuery ParseWildcardQuery(const QueryScope& scope, const Json& json) {
  ASSIGN_OR_RETURN(
      const Leaf leaf,
      ReadLeaf(scope, json, {"value", "wildcard", "case_insensitive", "boost", "_name"}));
  return QueryLike(scope, leaf, Pattern::kWildcard, Pattern::kWildcardAnyCase);
}

ParsedQuery ParseRegexpQuery(const QueryScope& scope, const Json& json) {
  ASSIGN_OR_RETURN(const Leaf leaf, ReadLeaf(scope, json,
                                             {"value", "case_insensitive",
                                              "max_determinized_states", "boost", "_name"}));
  return QueryLike(scope, leaf, Pattern::kRegex, Pattern::kRegexAnyCase);
}

// Every near term matches, so max_expansions has nothing to limit.
ParsedQuery ParseFuzzyQuery(const QueryScope& scope, const Json& json) {
  ASSIGN_OR_RETURN(const Leaf leaf,
                   ReadLeaf(scope, json,
                            {"value", "fuzziness", "prefix_length", "transpositions",
                             "max_expansions", "boost", "_name"}));
  Fuzziness fuzziness;
  ASSIGN_OR_RETURN(fuzziness.edits, ReadText(leaf.options["fuzziness"], "AUTO"));
  ASSIGN_OR_RETURN(fuzziness.same_characters,
                   ReadInteger(leaf.options["prefix_length"], 0, 0, kMaxPatternBytes));
  ASSIGN_OR_RETURN(fuzziness.allows_swaps, ReadBoolean(leaf.options["transpositions"], true));
  if (leaf.field == nullptr) return ScoredQuery{MatchNone()};
  return QueryFuzzy(scope, *leaf.field, leaf.text, fuzziness);
}

}  // namespace ordex
