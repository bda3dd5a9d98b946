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

absl::StatusOr<Equals> ReadValue(const Field& field, std::string_view text,
                                 const DateRules& dates) {
  if (field.type == FieldType::kDate) {
    const DateFormat& format = dates.format != nullptr ? *dates.format : field.date_format;
    ASSIGN_OR_RETURN(const int64_t low, format.Evaluate(text, dates.zone, false, dates.now));
    ASSIGN_OR_RETURN(const int64_t high, format.Evaluate(text, dates.zone, true, dates.now));
    return Equals{low, high};
  }
  if (field.type == FieldType::kBoolean || field.column.kind == ValueKind::kFloat) {
    ASSIGN_OR_RETURN(const int64_t value, ParseValue(field, text));
    return Equals{value, value};
  }
  ASSIGN_OR_RETURN(long double value, ParseDecimal(text));
  value = std::clamp(value, -0x1p64L, 0x1p64L);
  return Equals{static_cast<__int128>(std::ceil(value)), static_cast<__int128>(std::floor(value))};
}

// A bound is not rounded to what the field can hold, as a value is.
absl::StatusOr<Equals> ReadBound(const Field& field, std::string_view text,
                                 const DateRules& dates) {
  if (field.type != FieldType::kHalfFloat && field.type != FieldType::kScaledFloat)
    return ReadValue(field, text, dates);
  ASSIGN_OR_RETURN(
      const int64_t value,
      ParseScalar(field.type == FieldType::kHalfFloat ? FieldType::kFloat : FieldType::kDouble,
                  text));
  return Equals{value, value};
}

std::string Normalized(const Field& field, std::string_view text) {
  return field.type == FieldType::kKeyword ? field.search_analyzer.Normalize(text)
                                           : std::string(text);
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
    std::vector<std::string> terms;
    terms.reserve(values.size());
    for (const std::string_view value : values) terms.push_back(Normalized(field, value));
    return Query{TermsQuery{field.column, SortedSet(std::move(terms))}};
  }
  std::vector<int64_t> numbers;
  std::vector<Query> alternatives;
  for (const std::string_view text : values) {
    ASSIGN_OR_RETURN(const Equals value, ReadValue(field, text, {}));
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
                                 std::optional<Bound> upper, const DateRules& dates) {
  if (HasTerms(field.column.kind)) {
    // Adding a zero byte gives the very next string.
    TermRangeQuery range{field.column, "", std::string(kAfterAllTerms)};
    if (lower)
      range.begin.assign(Normalized(field, lower->value)).append(lower->inclusive ? 0 : 1, '\0');
    if (upper)
      range.end.assign(Normalized(field, upper->value)).append(upper->inclusive ? 1 : 0, '\0');
    return Query{std::move(range)};
  }
  __int128 low = kLowest;
  __int128 high = kHighest;
  if (lower) {
    ASSIGN_OR_RETURN(const Equals value, ReadBound(field, lower->value, dates));
    low = lower->inclusive ? value.low : value.high + 1;
  }
  if (upper) {
    ASSIGN_OR_RETURN(const Equals value, ReadBound(field, upper->value, dates));
    high = upper->inclusive ? value.high : value.low - 1;
  }
  return NumberRange(field.column, low, high);
}

absl::StatusOr<Query> QueryPrefix(const Field& field, std::string_view prefix) {
  RETURN_IF_ERROR(ExpectTerms(field));
  return Query{TermRangeQuery{field.column, Normalized(field, prefix),
                              Normalized(field, prefix).append(kAfterAllTerms)}};
}

absl::StatusOr<Query> QueryPattern(const Field& field, TermPattern::Kind kind,
                                   std::string_view text) {
  RETURN_IF_ERROR(ExpectTerms(field));
  ASSIGN_OR_RETURN(auto pattern, TermPattern::Compile(kind, kind == TermPattern::Kind::kFuzzy
                                                                ? std::string(text)
                                                                : Normalized(field, text)));
  return Query{PatternQuery{field.column, std::move(pattern)}};
}

absl::StatusOr<std::vector<std::string>> SearchTokens(const Analyzer& analyzer,
                                                      std::string_view text) {
  std::vector<std::string> tokens;
  analyzer.Run(text, [&tokens](std::string_view token, std::string_view) {
    if (tokens.size() <= kMaxClauses && (token != kRemovedWord || !tokens.empty()))
      tokens.emplace_back(token);
  });
  if (tokens.size() > kMaxClauses)
    return BadArgument("the text has more than {} words", kMaxClauses);
  while (!tokens.empty() && tokens.back() == kRemovedWord) tokens.pop_back();
  return tokens;
}

}  // namespace ordex
