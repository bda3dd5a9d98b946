#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace re2 {
class RE2;
}

namespace ordex {

inline constexpr size_t kMaxPatternBytes = 1000;

// A test on whole terms. Immutable and thread-safe.
class TermPattern {
 public:
  enum class Kind : uint8_t {
    kWildcard,           // * is any text, ? is any character, and \ makes the next one literal.
    kWildcardAnyCase,    // The same, with no regard to the case of ASCII letters.
    kDigitSuffix,        // The term's digits, without whatever else it has, end with these.
    kContainsEveryWord,  // Each of these space-separated words is a substring.
    kRegex,              // In Lucene's syntax, without its optional operators.
    kRegexAnyCase,
    kFuzzy,  // From DescribeFuzzy().
  };

  [[nodiscard]] static absl::StatusOr<std::shared_ptr<const TermPattern>> Compile(
      Kind kind, std::string_view text);
  ~TermPattern();

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] const std::string& text() const { return text_; }

  [[nodiscard]] bool Matches(std::string_view term) const;

  // What every match starts with.
  [[nodiscard]] const std::string& prefix() const { return prefix_; }
  // The longest text that every match is known to contain.
  [[nodiscard]] std::string_view required_piece() const;
  // LastFourDigits() of every match, if the pattern fixes them.
  [[nodiscard]] std::optional<uint16_t> last_digits() const { return last_digits_; }

 private:
  TermPattern(Kind kind, std::string_view text);
  absl::Status CompileWildcard();
  absl::Status CompileRegex();
  void CompileFuzzy();
  [[nodiscard]] bool IsNear(std::string_view term) const;
  [[nodiscard]] bool MatchesPieces(std::string_view term) const;
  [[nodiscard]] bool MatchesDigits(std::string_view term) const;

  Kind kind_;
  std::string text_;
  std::string prefix_;
  std::optional<uint16_t> last_digits_;
  std::vector<std::string> pieces_;  // The words, or what stands between the stars.
  std::unique_ptr<re2::RE2> regex_;
  std::u32string wanted_;  // What follows the prefix of a fuzzy term.
};

// `text` as a wildcard pattern that matches it alone.
[[nodiscard]] std::string EscapeWildcard(std::string_view text);

// The text of a pattern for the terms within 0 to 2 edits of `term` that share its first
// characters.
[[nodiscard]] std::string DescribeFuzzy(std::string_view term, int edits, size_t same_characters,
                                        bool allows_swaps);

}  // namespace ordex
