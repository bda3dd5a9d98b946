#include "proxy/elastic/text_queries.h"

#include <algorithm>
#include <array>

#include "base/json_read.h"
#include "index/query/field_queries.h"

namespace ordex {
namespace {

using Style = MatchOptions::Style;

ParsedQuery QueryWords(const QueryScope& scope, const Field& field, std::vector<std::string> words,
                       const MatchOptions& options) {
  std::erase(words, kRemovedWord);
  ScoredClauses clauses(scope);
  for (const std::string& word : words) {
    ASSIGN_OR_RETURN(ScoredQuery clause, options.fuzziness.edits.empty()
                                             ? QueryTerm(scope, field, word)
                                             : QueryFuzzy(scope, field, word, options.fuzziness));
    if (words.size() == 1) return clause;
    options.needs_all ? clauses.Must(std::move(clause)) : clauses.Should(std::move(clause));
  }
  return clauses.Sum(options.needs_all ? Json() : options.minimum_should_match);
}

struct MultiMatchType {
  std::string_view name;
  Style style;
  float tie_breaker;
};

constexpr std::array kMultiMatchTypes = {MultiMatchType{"best_fields", Style::kWords, 0},
                                         MultiMatchType{"most_fields", Style::kWords, 1},
                                         MultiMatchType{"phrase", Style::kPhrase, 0},
                                         MultiMatchType{"phrase_prefix", Style::kPhrasePrefix, 0}};

}  // namespace

absl::StatusOr<MatchOptions> ReadMatchOptions(const QueryScope& scope, const Json& json,
                                              std::string_view operator_name) {
  MatchOptions options;
  ASSIGN_OR_RETURN(const std::string_view join, ReadText(json[operator_name], "or"));
  options.needs_all = EqualsIgnoringCase(join, "and");
  if (!options.needs_all && !EqualsIgnoringCase(join, "or"))
    return BadArgument("the operator {} is neither and nor or", Quoted(join));
  RETURN_IF_ERROR(ReadText(json["minimum_should_match"]).status());
  options.minimum_should_match = json["minimum_should_match"];
  ASSIGN_OR_RETURN(options.slop, ReadInteger(json["slop"], 0, 0, kMaxClauses));
  ASSIGN_OR_RETURN(options.fuzziness.edits, ReadText(json["fuzziness"]));
  ASSIGN_OR_RETURN(options.fuzziness.same_characters,
                   ReadInteger(json["prefix_length"], 0, 0, kMaxPatternBytes));
  ASSIGN_OR_RETURN(options.fuzziness.allows_swaps, ReadBoolean(json["fuzzy_transpositions"], true));
  ASSIGN_OR_RETURN(const std::string_view without_words,
                   ReadText(json["zero_terms_query"], "none"));
  options.without_words_matches_all = EqualsIgnoringCase(without_words, "all");
  if (!options.without_words_matches_all && !EqualsIgnoringCase(without_words, "none"))
    return BadArgument("[zero_terms_query] must be none or all");
  if (const Json& name = json["analyzer"]; !name.is_null()) {
    ASSIGN_OR_RETURN(options.analyzer, FindAnalyzer(name.text, scope.index.schema().settings()));
  }
  return options;
}

ParsedQuery QueryMatch(const QueryScope& scope, const Field& field, std::string_view text,
                       const MatchOptions& options) {
  if (field.type != FieldType::kText) {
    if (options.style == Style::kPhrasePrefix)
      return AsLeaf(scope, field, QueryPrefix(field, text));
    if (options.fuzziness.edits.empty()) return QueryTerm(scope, field, text);
    return QueryFuzzy(scope, field, field.search_analyzer.Normalize(text), options.fuzziness);
  }
  absl::StatusOr<std::vector<std::string>> tokens =
      SearchTokens(options.analyzer ? *options.analyzer : field.search_analyzer, text);
  RETURN_IF_ERROR(AboutField(field.path, tokens.status()));
  if (tokens->empty())
    return ScoredQuery{options.without_words_matches_all ? MatchAll() : MatchNone()};
  if (options.style == Style::kWords || (options.style == Style::kPhrase && tokens->size() == 1))
    return QueryWords(scope, field, *std::move(tokens), options);
  const PhraseQuery phrase{field.column, *std::move(tokens), options.slop,
                           options.style == Style::kPhrasePrefix};
  ASSIGN_OR_RETURN(ScoredQuery leaf, AsLeaf(scope, field, Query{phrase}));
  if (scope.is_scored) leaf.scoring = {.kind = Scoring::Kind::kText, .weight = 1, .phrase = phrase};
  return leaf;
}

absl::StatusOr<FieldSet> FieldSet::Find(const QueryScope& scope,
                                        const std::vector<std::string>& names, bool is_lenient) {
  if (names.size() > kMaxClauses) return BadArgument("there are more than {} fields", kMaxClauses);
  FieldSet set;
  set.is_lenient_ = is_lenient;
  for (const std::string_view name : names) {
    const size_t caret = std::min(name.find('^'), name.size());
    const std::string_view pattern = name.substr(0, caret);
    ASSIGN_OR_RETURN(const float boost,
                     ReadFactor({.type = JsonType::kString,
                                 .key = name,
                                 .text = caret < name.size() ? name.substr(caret + 1) : "1"},
                                1));
    set.is_lenient_ |= pattern == "*";
    set.has_pattern_ |= pattern.contains('*');
    ASSIGN_OR_RETURN(const std::vector<const Field*> fields, scope.index.FindFields(pattern));
    for (const Field* field : fields) {
      if (field->nested_in == scope.nested) set.boosted_.emplace_back(field, boost);
    }
    if (set.boosted_.size() > kMaxClauses)
      return BadArgument("{} stands for more than {} fields", Quoted(name), kMaxClauses);
  }
  return set;
}

ParsedQuery FieldSet::Any(const QueryScope& scope, float tie_breaker,
                          absl::FunctionRef<ParsedQuery(const Field&)> query_for) const {
  ScoredClauses clauses(scope);
  for (const auto& [field, boost] : boosted_) {
    ParsedQuery clause = query_for(*field);
    if (!clause.ok() && is_lenient_ && !HasTerms(field->column.kind)) continue;
    // The name of a guessed field may have come from another merchant's order.
    if (!clause.ok() && has_pattern_ && field->is_dynamic && scope.index.caller().merchants() &&
        !FieldOf(clause.status()).empty())
      return BadArgument("the query does not suit one of the fields that a pattern stands for");
    RETURN_IF_ERROR(clause.status());
    clause->Boost(boost);
    if (boosted_.size() == 1) return clause;
    clauses.Should(*std::move(clause));
  }
  return clauses.Best(tie_breaker);
}

ParsedQuery ParseMatchQuery(const QueryScope& scope, const Json& json) {
  const bool is_phrase = json.key != "match";
  ASSIGN_OR_RETURN(const Leaf leaf,
                   is_phrase ? ReadLeaf(scope, json,
                                        {"query", "slop", "analyzer", "zero_terms_query",
                                         "max_expansions", "boost", "_name"})
                             : ReadLeaf(scope, json,
                                        {"query", "operator", "minimum_should_match", "analyzer",
                                         "zero_terms_query", "fuzziness", "prefix_length",
                                         "fuzzy_transpositions", "max_expansions", "lenient",
                                         "auto_generate_synonyms_phrase_query", "boost", "_name"}));
  ASSIGN_OR_RETURN(MatchOptions options, ReadMatchOptions(scope, leaf.options, "operator"));
  ASSIGN_OR_RETURN(const bool is_lenient, ReadBoolean(leaf.options["lenient"], false));
  if (is_phrase) options.style = json.key == "match_phrase" ? Style::kPhrase : Style::kPhrasePrefix;
  if (leaf.field == nullptr) return ScoredQuery{MatchNone()};
  ParsedQuery query = QueryMatch(scope, *leaf.field, leaf.text, options);
  if (!query.ok() && is_lenient && !HasTerms(leaf.field->column.kind))
    return ScoredQuery{MatchNone()};
  return query;
}

ParsedQuery ParseMultiMatchQuery(const QueryScope& scope, const Json& json) {
  RETURN_IF_ERROR(ExpectMembers(
      json, "multi_match",
      {"query", "fields", "type", "tie_breaker", "operator", "minimum_should_match", "slop",
       "analyzer", "zero_terms_query", "fuzziness", "prefix_length", "fuzzy_transpositions",
       "max_expansions", "lenient", "auto_generate_synonyms_phrase_query", "boost", "_name"}));
  if (!json["query"].is_scalar()) return Error(Fault::kBadSyntax, "[multi_match] needs a [query]");
  ASSIGN_OR_RETURN(const std::string_view name, ReadText(json["type"], "best_fields"));
  const auto* type = std::ranges::find(kMultiMatchTypes, name, &MultiMatchType::name);
  if (type == kMultiMatchTypes.end())
    return BadArgument("the [multi_match] type {} is not supported", Quoted(name));
  ASSIGN_OR_RETURN(MatchOptions options, ReadMatchOptions(scope, json, "operator"));
  options.style = type->style;
  ASSIGN_OR_RETURN(const float tie_breaker, ReadFactor(json["tie_breaker"], type->tie_breaker));
  ASSIGN_OR_RETURN(const bool is_lenient, ReadBoolean(json["lenient"], false));
  ASSIGN_OR_RETURN(std::vector<std::string> names, ReadTexts(json["fields"]));
  if (names.empty()) names = {"*"};
  ASSIGN_OR_RETURN(const FieldSet fields, FieldSet::Find(scope, names, is_lenient));
  return fields.Any(scope, tie_breaker, [&](const Field& field) {
    return QueryMatch(scope, field, json["query"].text, options);
  });
}

}  // namespace ordex
