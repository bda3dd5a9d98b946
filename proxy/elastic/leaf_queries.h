#pragma once

#include <initializer_list>

#include "proxy/elastic/scored_query.h"

// The queries of the DSL that test one field's values as they are stored. Each takes what stands
// under its name. A query on a field that is not mapped matches nothing.
namespace ordex {

using ParsedQuery = absl::StatusOr<ScoredQuery>;

[[nodiscard]] ParsedQuery ParseTermQuery(const QueryScope& scope, const Json& json);
[[nodiscard]] ParsedQuery ParseTermsQuery(const QueryScope& scope, const Json& json);
[[nodiscard]] ParsedQuery ParseIdsQuery(const QueryScope& scope, const Json& json);
[[nodiscard]] ParsedQuery ParseRangeQuery(const QueryScope& scope, const Json& json);
[[nodiscard]] ParsedQuery ParseExistsQuery(const QueryScope& scope, const Json& json);
[[nodiscard]] ParsedQuery ParsePrefixQuery(const QueryScope& scope, const Json& json);
[[nodiscard]] ParsedQuery ParseWildcardQuery(const QueryScope& scope, const Json& json);
[[nodiscard]] ParsedQuery ParseRegexpQuery(const QueryScope& scope, const Json& json);
[[nodiscard]] ParsedQuery ParseFuzzyQuery(const QueryScope& scope, const Json& json);

// {"field": value}, or {"field": {"value": value, ...options}}.
struct Leaf {
  const Field* field;  // Null if it is not mapped.
  const Json& options;
  std::string_view text;
};

// `names` starts with that of the value.
[[nodiscard]] absl::StatusOr<Leaf> ReadLeaf(const QueryScope& scope, const Json& json,
                                            std::initializer_list<std::string_view> names);

// Counts a query on `field`, or puts the field's name on its error.
[[nodiscard]] ParsedQuery AsLeaf(const QueryScope& scope, const Field& field,
                                 absl::StatusOr<Query> query);
// One token of a text, which BM25 scores, or one value of another type.
[[nodiscard]] ParsedQuery QueryTerm(const QueryScope& scope, const Field& field,
                                    std::string_view term);
[[nodiscard]] ParsedQuery QueryHasValue(const QueryScope& scope, std::string_view path);

struct Fuzziness {
  std::string_view edits;  // 0, 1, 2, AUTO or such as AUTO:3,6.
  size_t same_characters = 0;
  bool allows_swaps = true;
};
[[nodiscard]] ParsedQuery QueryFuzzy(const QueryScope& scope, const Field& field,
                                     std::string_view term, const Fuzziness& fuzziness);

}  // namespace ordex
