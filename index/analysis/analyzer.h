#pragma once

#include <absl/functional/function_ref.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace ordex {

// Two tokens that no text can produce, as neither is UTF-8. They sort after all real ones.
inline constexpr std::string_view kRemovedWord = "\xFE";    // Keeps the place of a stop word.
inline constexpr std::string_view kValueBoundary = "\xFF";  // Stands between an array's values.
// Sorts after every real term and before those two.
inline constexpr std::string_view kAfterAllTerms = "\xF8";

// The token is valid only during the call. `origin` is the part of the text that it came from.
using TokenSink = absl::FunctionRef<void(std::string_view token, std::string_view origin)>;
using Tokenizer = std::function<void(std::string_view text, TokenSink sink)>;

struct TokenFilter {
  std::function<void(std::string& token)> apply;  // May make it kRemovedWord.
  bool normalizes = false;  // It changes single characters, and so also suits a part of a word.
};

// Turns UTF-8 text into the tokens that are indexed and searched, one for each position.
// Thread-safe.
struct Analyzer {
  Tokenizer tokenizer;
  std::vector<TokenFilter> filters;
  bool tokenizer_lowers = false;

  void Run(std::string_view text, TokenSink sink) const;
  // What it would make of the characters of a prefix or a pattern.
  [[nodiscard]] std::string Normalize(std::string_view text) const;
};

// `settings` are an index's, as one flat object, in which its own analyzers are defined. An empty
// name means its default.
[[nodiscard]] absl::StatusOr<Analyzer> FindAnalyzer(std::string_view name, const Json& settings);
// The same for the filters of a keyword, which is one token.
[[nodiscard]] absl::StatusOr<Analyzer> FindNormalizer(std::string_view name, const Json& settings);

}  // namespace ordex
