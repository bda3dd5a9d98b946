#include "proxy/elastic/query_string.h"

#include <algorithm>

#include "index/query/field_queries.h"
#include "proxy/elastic/query_parser.h"
#include "proxy/elastic/text_queries.h"
#include "proxy/elastic/value_style.h"

namespace ordex {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";
constexpr std::string_view kEndsOfWord = " \t\r\n()[]{}:^~\"/!";

std::string Unescape(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i)
    plain += text[i] == '\\' && i + 1 < text.size() ? text[++i] : text[i];
  return plain;
}

// Of the first of `wanted` that has no backslash before it, or the size.
size_t FindUnescaped(std::string_view text, std::string_view wanted) {
  size_t i = 0;
  while (i < text.size() && wanted.find(text[i]) == std::string_view::npos)
    i += text[i] == '\\' ? 2 : 1;
  return std::min(i, text.size());
}

bool HasWildcard(std::string_view word) { return FindUnescaped(word, "*?") < word.size(); }

class Parser {
 public:
  Parser(const QueryScope& scope, std::string_view text)
      : scope_(scope), text_(text), rest_(text) {}

  ParsedQuery Parse(const Json& json) {
    ASSIGN_OR_RETURN(options_, ReadMatchOptions(scope_, json, "default_operator"));
    const Json minimum_should_match = std::exchange(options_.minimum_should_match, {});
    fuzziness_ =
        options_.fuzziness.edits.empty() ? "AUTO" : std::exchange(options_.fuzziness.edits, {});
    ASSIGN_OR_RETURN(dates_, ReadValueStyle(json, nullptr));
    ASSIGN_OR_RETURN(is_lenient_, ReadBoolean(json["lenient"], false));
    ASSIGN_OR_RETURN(tie_breaker_, ReadFactor(json["tie_breaker"], 0));
    ASSIGN_OR_RETURN(std::vector<std::string> names, ReadTexts(json["fields"]));
    if (names.empty()) {
      ASSIGN_OR_RETURN(names.emplace_back(), ReadText(json["default_field"], "*"));
    }
    joins_words_ = minimum_should_match.is_null();
    ASSIGN_OR_RETURN(ScoredQuery query, ReadClauses(names, scope_.depth, minimum_should_match));
    if (!rest_.empty()) return Unexpected();
    return query;
  }

 private:
  using Names = std::vector<std::string>;
  enum class Occur : uint8_t { kShould, kMust, kMustNot };

  [[nodiscard]] absl::Status Unexpected() const {
    return Error(Fault::kBadSyntax, "the query string {} {}", Quoted(text_),
                 rest_.empty() ? "ends too soon" : "cannot be read from " + Quoted(rest_));
  }

  void SkipSpaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kSpaces), rest_.size()));
  }

  bool Take(std::string_view sign) {
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }

  std::string_view TakeUntil(std::string_view ends) {
    const std::string_view taken = rest_.substr(0, FindUnescaped(rest_, ends));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool TakeOperator(std::string_view word, std::string_view sign) {
    SkipSpaces();
    return Take(sign) || (rest_.starts_with(word) &&
                          FindUnescaped(rest_, kEndsOfWord) == word.size() && Take(word));
  }

  // Words that no operator or sign touches are analyzed together, so a keyword may have spaces.
  std::string_view TakePlainWords() {
    const std::string_view start = rest_;
    for (std::string_view end = start;; end = rest_) {
      SkipSpaces();
      const std::string_view word = TakeUntil(kEndsOfWord);
      const bool is_plain = !word.empty() && !HasWildcard(word) && word != "NOT" &&
                            std::string_view("+-<>").find(word[0]) == std::string_view::npos &&
                            word != "AND" && word != "OR" && word != "&&" && word != "||" &&
                            rest_.find_first_of(":^~") != 0;
      const std::string_view after = rest_;
      if (!is_plain || TakeOperator("AND", "&&") || TakeOperator("OR", "||")) {
        rest_ = end;
        return start.substr(0, start.size() - end.size());
      }
      rest_ = after;
    }
  }

  // As in Lucene, AND and OR have no precedence: each changes the clauses on its two sides.
  ParsedQuery ReadClauses(const Names& names, int depth, const Json& minimum_should_match) {
    if (depth > kMaxQueryDepth) return QueryIsTooDeep();
    std::vector<std::pair<Occur, ScoredQuery>> clauses;
    for (SkipSpaces(); !rest_.empty() && rest_[0] != ')'; SkipSpaces()) {
      if (clauses.size() > kMaxClauses)
        return BadArgument("the query string has more than {} clauses", kMaxClauses);
      const bool is_and = !clauses.empty() && TakeOperator("AND", "&&");
      const bool is_or = !clauses.empty() && !is_and && TakeOperator("OR", "||");
      if ((is_and || (is_or && options_.needs_all)) && clauses.back().first != Occur::kMustNot)
        clauses.back().first = is_and ? Occur::kMust : Occur::kShould;
      const bool is_negated = TakeOperator("NOT", "!") || Take("-");
      const bool is_required = !is_negated && Take("+");
      Occur occur =
          is_required || is_and || (options_.needs_all && !is_or) ? Occur::kMust : Occur::kShould;
      if (is_negated) occur = Occur::kMustNot;
      const std::string_view words =
          joins_words_ && !(is_and || is_or || is_negated || is_required) ? TakePlainWords() : "";
      ASSIGN_OR_RETURN(ScoredQuery clause,
                       words.empty() ? ReadClause(names, depth) : Match(names, words, options_));
      clauses.emplace_back(occur, std::move(clause));
    }
    if (clauses.empty()) return ScoredQuery{MatchNone()};
    ScoredClauses all(scope_);
    for (auto& [occur, clause] : clauses) {
      if (occur == Occur::kMustNot)
        all.MustNot(std::move(clause.query));
      else if (occur == Occur::kMust)
        all.Must(std::move(clause));
      else
        all.Should(std::move(clause));
    }
    return all.Sum(minimum_should_match);
  }

  ParsedQuery ReadClause(const Names& defaults, int depth) {
    SkipSpaces();
    const std::string_view start = rest_;
    const Names named = {Unescape(TakeUntil(kEndsOfWord))};
    const bool has_name = !named[0].empty() && Take(":");
    if (!has_name) rest_ = start;
    SkipSpaces();
    ASSIGN_OR_RETURN(ScoredQuery query, ReadValue(has_name ? named : defaults, depth));
    if (Take("^")) {
      ASSIGN_OR_RETURN(
          const float boost,
          ReadFactor({.type = JsonType::kString, .key = "^", .text = TakeUntil(kEndsOfWord)}, 1));
      query.Boost(boost);
    }
    return query;
  }

  ParsedQuery ReadValue(const Names& names, int depth) {
    if (Take("(")) {
      ASSIGN_OR_RETURN(ScoredQuery group, ReadClauses(names, depth + 1, {}));
      if (!Take(")")) return Unexpected();
      return group;
    }
    if (Take("\"")) return ReadPhrase(names);
    if (rest_.find_first_of("[{") == 0) return ReadRange(names);
    if (Take("/")) {
      const std::string_view regex = TakeUntil("/");
      if (!Take("/")) return Unexpected();
      return Like(names, TermPattern::Kind::kRegex, regex);
    }
    if (const bool is_lower = Take(">"); is_lower || Take("<")) {
      const bool inclusive = Take("=");
      const std::string value = Unescape(TakeUntil(kEndsOfWord));
      const std::optional<Bound> bound = Bound{value, inclusive};
      return Between(names, is_lower ? bound : std::nullopt, is_lower ? std::nullopt : bound);
    }
    return ReadWord(names);
  }

  ParsedQuery ReadWord(const Names& names) {
    const std::string_view start = rest_;
    const std::string_view word = TakeUntil(kEndsOfWord);
    if (word.empty() || word == "AND" || word == "OR") {
      rest_ = start;
      return Unexpected();
    }
    if (names[0] == "_exists_") return QueryHasValue(scope_, Unescape(word));
    if (word == "*" && names[0] == "*") return ScoredQuery{MatchAll()};
    if (word == "*")
      return Each(names, [&](const Field& field) { return QueryHasValue(scope_, field.path); });
    if (HasWildcard(word)) return Like(names, TermPattern::Kind::kWildcard, word);
    if (!Take("~")) return Match(names, word, options_);
    const std::string_view edits = TakeUntil(kEndsOfWord);
    return Each(names, [&](const Field& field) {
      return QueryFuzzy(scope_, field, field.search_analyzer.Normalize(Unescape(word)),
                        {edits.empty() ? fuzziness_ : edits});
    });
  }

  ParsedQuery ReadPhrase(const Names& names) {
    const std::string_view text = TakeUntil("\"");
    if (!Take("\"")) return Unexpected();
    MatchOptions options = options_;
    options.style = MatchOptions::Style::kPhrase;
    if (Take("~")) {
      ASSIGN_OR_RETURN(options.slop, ParseInteger("~", TakeUntil(kEndsOfWord), 0, kMaxClauses));
    }
    return Match(names, text, options);
  }

  std::string ReadEnd() {
    SkipSpaces();
    const bool is_quoted = Take("\"");
    std::string end = Unescape(TakeUntil(is_quoted ? "\"" : " ]}"));
    if (is_quoted) Take("\"");
    SkipSpaces();
    return end;
  }

  ParsedQuery ReadRange(const Names& names) {
    const bool has_lower = rest_[0] == '[';
    rest_.remove_prefix(1);
    const std::string lower = ReadEnd();
    if (!Take("TO")) return Unexpected();
    const std::string upper = ReadEnd();
    const bool has_upper = Take("]");
    if (!has_upper && !Take("}")) return Unexpected();
    return Between(names, lower == "*" ? std::nullopt : std::optional(Bound{lower, has_lower}),
                   upper == "*" ? std::nullopt : std::optional(Bound{upper, has_upper}));
  }

  ParsedQuery Each(const Names& names,
                   absl::FunctionRef<ParsedQuery(const Field&)> query_for) const {
    ASSIGN_OR_RETURN(const FieldSet fields, FieldSet::Find(scope_, names, is_lenient_));
    return fields.Any(scope_, tie_breaker_, query_for);
  }

  [[nodiscard]] ParsedQuery Match(const Names& names, std::string_view escaped,
                                  const MatchOptions& options) const {
    const std::string text = Unescape(escaped);
    return Each(names,
                [&](const Field& field) { return QueryMatch(scope_, field, text, options); });
  }

  [[nodiscard]] ParsedQuery Like(const Names& names, TermPattern::Kind kind,
                                 std::string_view pattern) const {
    return Each(names, [&](const Field& field) {
      return AsLeaf(scope_, field,
                    QueryPattern(field, kind, field.search_analyzer.Normalize(pattern)));
    });
  }

  [[nodiscard]] ParsedQuery Between(const Names& names, std::optional<Bound> lower,
                                    std::optional<Bound> upper) const {
    return Each(names, [&](const Field& field) {
      return AsLeaf(scope_, field,
                    QueryRange(field, lower, upper, {.zone = dates_.zone, .now = scope_.now}));
    });
  }

  const QueryScope& scope_;
  std::string_view text_;
  std::string_view rest_;
  MatchOptions options_;
  ValueStyle dates_;
  std::string_view fuzziness_;
  float tie_breaker_ = 0;
  bool is_lenient_ = false;
  bool joins_words_ = true;
};

}  // namespace

ParsedQuery ParseQueryString(const QueryScope& scope, const Json& json) {
  RETURN_IF_ERROR(ExpectMembers(json, "query_string",
                                {"query", "default_field", "fields", "default_operator", "analyzer",
                                 "lenient", "minimum_should_match", "fuzziness", "tie_breaker",
                                 "time_zone", "analyze_wildcard", "boost", "_name"}));
  if (!json["query"].is_scalar()) return Error(Fault::kBadSyntax, "[query_string] needs a [query]");
  return Parser(scope, json["query"].text).Parse(json);
}

}  // namespace ordex
