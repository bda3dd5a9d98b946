#include "index/query/field_queries.h"

#include <algorithm>
#include <cmath>

#include "index/schema/scalar.h"

namespace ordex {
namespace {

// The stored numbers that are not below a value, and not above it. They differ for a date without
// a time, and cross for a fraction in an integer field. Wider than the columns, to hold overflow.
struct Equals {
  __int128 low;
  __int128 high;
};

absl::StatusOr<Equals> ReadValue(FieldType type, std::string_view text, absl::TimeZone zone) {
  if (type == FieldType::kDate) {
    ASSIGN_OR_RETURN(const int64_t low, ParseDate(text, {zone, false}));
    ASSIGN_OR_RETURN(const int64_t high, ParseDate(text, {zone, true}));
    return Equals{low, high};
  }
  if (type == FieldType::kBoolean || KindOf(type) == ValueKind::kFloat) {
    ASSIGN_OR_RETURN(const int64_t value, ParseScalar(type, text));
    return Equals{value, value};
  }
  ASSIGN_OR_RETURN(long double value, ParseDecimal(text));
  value = std::clamp(value, -0x1p64L, 0x1p64L);
  return Equals{static_cast<__int128>(std::ceil(value)), static_cast<__int128>(std::floor(value))};
}

Query NumberRange(ColumnRef column, __int128 low, __int128 high) {
  low = std::max<__int128>(low, kLowest);
  high = std::min<__int128>(high, kHighest);
  if (low > high) return MatchNone();
  return {NumberRangeQuery{column, static_cast<int64_t>(low), static_cast<int64_t>(high)}};
}

template <typename T>
std::vector<T> SortedSet(std::vector<T> values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

absl::Status ExpectTerms(const Field& field) {
  if (HasTerms(field.column.kind)) return absl::OkStatus();
  return BadArgument("this works on keyword and text fields, not on the type {}",
                     NameOf(field.type));
}

}  // namespace

absl::StatusOr<Query> QueryEquals(const Field& field, std::span<const std::string_view> values) {
  if (values.size() > kMaxTermsInQuery) {
    return BadArgument("there are {} values; the most allowed is {}", values.size(),
                       kMaxTermsInQuery);
  }
  if (HasTerms(field.column.kind)) {
    return Query{TermsQuery{field.column, SortedSet<std::string>({values.begin(), values.end()})}};
  }
  std::vector<int64_t> numbers;
  std::vector<Query> alternatives;
  for (const std::string_view text : values) {
    ASSIGN_OR_RETURN(const Equals value, ReadValue(field.type, text, absl::UTCTimeZone()));
    // A time in whole seconds stands for that second, and a day for that day.
    if (value.low < value.high)
      alternatives.push_back(NumberRange(field.column, value.low, value.high));
    if (value.low == value.high && value.low >= kLowest && value.low <= kHighest) {
      numbers.push_back(static_cast<int64_t>(value.low));
    }
  }
  if (!numbers.empty())
    alternatives.push_back({NumbersQuery{field.column, SortedSet(std::move(numbers))}});
  return AnyOf(std::move(alternatives));
}

absl::StatusOr<Query> QueryRange(const Field& field, std::optional<Bound> lower,
                                 std::optional<Bound> upper, absl::TimeZone zone) {
  if (HasTerms(field.column.kind)) {
    // Adding a zero byte gives the very next string.
    TermRangeQuery range{field.column, "", std::string(kAfterAllTerms)};
    if (lower) range.begin.assign(lower->value).append(lower->inclusive ? 0 : 1, '\0');
    if (upper) range.end.assign(upper->value).append(upper->inclusive ? 1 : 0, '\0');
    return Query{std::move(range)};
  }
  __int128 low = kLowest;
  __int128 high = kHighest;
  if (lower) {
    ASSIGN_OR_RETURN(const Equals value, ReadValue(field.type, lower->value, zone));
    low = lower->inclusive ? value.low : value.high + 1;
  }
  if (upper) {
    ASSIGN_OR_RETURN(const Equals value, ReadValue(field.type, upper->value, zone));
    high = upper->inclusive ? value.high : value.low - 1;
  }
  return NumberRange(field.column, low, high);
}

absl::StatusOr<Query> QueryPrefix(const Field& field, std::string_view prefix) {
  RETURN_IF_ERROR(ExpectTerms(field));
  return Query{TermRangeQuery{field.column, std::string(prefix),
                              std::string(prefix).append(kAfterAllTerms)}};
}

absl::StatusOr<Query> QueryPattern(const Field& field, TermPattern::Kind kind,
                                   std::string_view text) {
  RETURN_IF_ERROR(ExpectTerms(field));
  ASSIGN_OR_RETURN(auto pattern, TermPattern::Compile(kind, text));
  return Query{PatternQuery{field.column, std::move(pattern)}};
}

absl::StatusOr<std::vector<std::string>> SearchTokens(const Field& field, std::string_view text) {
  std::vector<std::string> tokens;
  field.search_analyzer(text, [&tokens](std::string_view token) {
    if (tokens.size() <= kMaxClauses && (token != kRemovedWord || !tokens.empty()))
      tokens.emplace_back(token);
  });
  if (tokens.size() > kMaxClauses)
    return BadArgument("the text has more than {} words", kMaxClauses);
  while (!tokens.empty() && tokens.back() == kRemovedWord) tokens.pop_back();
  return tokens;
}

absl::StatusOr<std::vector<Query>> QueryEachWord(const Field& field, std::string_view text) {
  std::vector<Query> queries;
  if (field.type != FieldType::kText) {
    ASSIGN_OR_RETURN(queries.emplace_back(), QueryEquals(field, {&text, 1}));
    return queries;
  }
  ASSIGN_OR_RETURN(std::vector<std::string> tokens, SearchTokens(field, text));
  for (std::string& token : tokens) {
    if (token != kRemovedWord) queries.push_back({TermsQuery{field.column, {std::move(token)}}});
  }
  return queries;
}

absl::StatusOr<Query> QueryPhrase(const Field& field, std::string_view text) {
  if (field.type != FieldType::kText) return QueryEquals(field, {&text, 1});
  ASSIGN_OR_RETURN(std::vector<std::string> tokens, SearchTokens(field, text));
  if (tokens.size() <= 1) return Query{TermsQuery{field.column, std::move(tokens)}};
  return Query{PhraseQuery{field.column, std::move(tokens)}};
}

}  // namespace ordex
