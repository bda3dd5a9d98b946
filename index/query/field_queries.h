#pragma once

#include <absl/time/time.h>

#include <optional>
#include <span>
#include <string_view>

#include "index/query/query.h"
#include "index/schema/schema.h"

// Builds the query for a condition on one field, reading the values by the field's type. Every
// API goes through these. Errors do not name the field; the caller knows what its user called it.
namespace ordex {

inline constexpr size_t kMaxClauses = 1024;
inline constexpr size_t kMaxTermsInQuery = 65'536;

// Equal to any of `values`. A date without a time matches its whole day in UTC.
[[nodiscard]] absl::StatusOr<Query> QueryEquals(const Field& field,
                                                std::span<const std::string_view> values);

struct DateRules {
  absl::TimeZone zone = absl::UTCTimeZone();  // For dates without an offset.
  const DateFormat* format = nullptr;         // In place of the field's own.
  std::optional<int64_t> now;                 // In place of the clock.
};

struct Bound {
  std::string_view value;
  bool inclusive = true;
};

// As on Elasticsearch, a date without a time is taken whole: "at most" that day includes all of
// it, and "after" that day starts the next. A date may be date math.
[[nodiscard]] absl::StatusOr<Query> QueryRange(const Field& field, std::optional<Bound> lower,
                                               std::optional<Bound> upper,
                                               const DateRules& dates = {});

[[nodiscard]] absl::StatusOr<Query> QueryPrefix(const Field& field, std::string_view prefix);
[[nodiscard]] absl::StatusOr<Query> QueryPattern(const Field& field, TermPattern::Kind kind,
                                                 std::string_view text);

// The tokens that a search for `text` looks for, without removed words at either end.

[[nodiscard]] absl::StatusOr<std::vector<std::string>> SearchTokens(const Analyzer& analyzer,
                                                                    std::string_view text);

}  // namespace ordex
