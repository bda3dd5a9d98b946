#pragma once

#include <absl/functional/function_ref.h>

#include "proxy/elastic/leaf_queries.h"

// The queries of the DSL that analyze their text first.
namespace ordex {

// For match, match_phrase and match_phrase_prefix.
[[nodiscard]] ParsedQuery ParseMatchQuery(const QueryScope& scope, const Json& json);
[[nodiscard]] ParsedQuery ParseMultiMatchQuery(const QueryScope& scope, const Json& json);

struct MatchOptions {
  enum class Style : uint8_t { kWords, kPhrase, kPhrasePrefix };

  Style style = Style::kWords;
  bool needs_all = false;
  Json minimum_should_match;
  uint32_t slop = 0;
  Fuzziness fuzziness;
  std::optional<Analyzer> analyzer;
  bool without_words_matches_all = false;
};

// `operator_name` is the member that says "and" or "or".
[[nodiscard]] absl::StatusOr<MatchOptions> ReadMatchOptions(const QueryScope& scope,
                                                            const Json& json,
                                                            std::string_view operator_name);
[[nodiscard]] ParsedQuery QueryMatch(const QueryScope& scope, const Field& field,
                                     std::string_view text, const MatchOptions& options);

// The fields that names such as "title^2" or "receiver.*" stand for.
class FieldSet {
 public:
  // A pattern passes over the fields that the caller may not see. With `is_lenient`, or the pattern
  // "*", a field that cannot hold the value matches nothing, where it would be an error.
  [[nodiscard]] static absl::StatusOr<FieldSet> Find(const QueryScope& scope,
                                                     const std::vector<std::string>& names,
                                                     bool is_lenient);

  // Matches if the query for any field does.
  [[nodiscard]] ParsedQuery Any(const QueryScope& scope, float tie_breaker,
                                absl::FunctionRef<ParsedQuery(const Field&)> query_for) const;

 private:
  std::vector<std::pair<const Field*, float>> boosted_;
  bool is_lenient_ = false;
  bool has_pattern_ = false;
};

}  // namespace ordex
