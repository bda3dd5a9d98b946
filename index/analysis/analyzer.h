#pragma once

#include <absl/functional/function_ref.h>

#include <string>
#include <string_view>

#include "base/status.h"

namespace ordex {

// Two tokens that no text can produce, as neither is UTF-8. They sort after all real ones.
inline constexpr std::string_view kRemovedWord = "\xFE";    // Keeps the place of a stop word.
inline constexpr std::string_view kValueBoundary = "\xFF";  // Stands between an array's values.
// Sorts after every real term and before those two.
inline constexpr std::string_view kAfterAllTerms = "\xF8";

// The token is valid only during the call.
using TokenSink = absl::FunctionRef<void(std::string_view token)>;

// Turns UTF-8 text into the tokens that are indexed and searched, one for each position.
// Thread-safe.
using Analyzer = void (*)(std::string_view text, TokenSink sink);

// By Elasticsearch's name for it; an empty name means "standard".
[[nodiscard]] absl::StatusOr<Analyzer> FindAnalyzer(std::string_view name);

}  // namespace ordex
