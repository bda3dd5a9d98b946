#include "index/query/term_pattern.h"

#include <absl/strings/ascii.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "index/segment/dictionary.h"

namespace ordex {
namespace {

// RE2's own switch would also fold the case of other scripts, which Elasticsearch does not.
std::string LiteralAsRegex(char c, bool any_case) {
  if (any_case && absl::ascii_isalpha(c)) {
    return fmt::format("[{}{}]", absl::ascii_tolower(c), absl::ascii_toupper(c));
  }
  return RE2::QuoteMeta(re2::StringPiece(&c, 1));
}

}  // namespace

TermPattern::TermPattern(Kind kind, std::string_view text) : kind_(kind), text_(text) {}

TermPattern::~TermPattern() = default;

absl::StatusOr<std::shared_ptr<const TermPattern>> TermPattern::Compile(Kind kind,
                                                                        std::string_view text) {
  if (text.size() > kMaxPatternBytes) {
    return BadArgument("it has {} bytes; the most allowed is {}", text.size(), kMaxPatternBytes);
  }
  std::shared_ptr<TermPattern> pattern(new TermPattern(kind, text));
  if (kind == Kind::kDigitSuffix) {
    pattern->last_digits_ = LastFourDigits(text);
  } else if (kind == Kind::kContainsEveryWord) {
    for (const std::string_view word : Split(text, ' ')) {
      if (!word.empty()) pattern->pieces_.emplace_back(word);
    }
  } else {
    RETURN_IF_ERROR(pattern->CompileWildcard());
  }
  return pattern;
}

absl::Status TermPattern::CompileWildcard() {
  const bool any_case = kind_ == Kind::kWildcardAnyCase;
  // Compiling a regular expression costs more than a whole search, so stars alone do without.
  const bool needs_regex = any_case || text_.find('?') != std::string::npos;
  std::string regex = "(?s)";
  pieces_.emplace_back();
  for (size_t at = 0; at < text_.size(); ++at) {
    if (text_[at] == '*' || text_[at] == '?') {
      pieces_.emplace_back();
      if (needs_regex) regex += text_[at] == '*' ? ".*" : ".";
      continue;
    }
    if (text_[at] == '\\' && at + 1 < text_.size()) ++at;
    pieces_.back() += text_[at];
    if (needs_regex) regex += LiteralAsRegex(text_[at], any_case);
  }
  if (!any_case) prefix_ = pieces_.front();
  last_digits_ = LastFourDigits(pieces_.back());
  if (!needs_regex) return absl::OkStatus();
  regex_ = std::make_unique<RE2>(regex, RE2::Quiet);
  return regex_->ok() ? absl::OkStatus() : BadArgument("the pattern is too complex");
}

bool TermPattern::Matches(std::string_view term) const {
  if (regex_ != nullptr) return RE2::FullMatch({term.data(), term.size()}, *regex_);
  if (kind_ == Kind::kWildcard) return MatchesPieces(term);
  if (kind_ == Kind::kDigitSuffix) return MatchesDigits(term);
  return std::ranges::all_of(pieces_, [term](const std::string& word) {
    return term.find(word) != std::string_view::npos;
  });
}

bool TermPattern::MatchesPieces(std::string_view term) const {
  if (pieces_.size() == 1) return term == pieces_.front();
  if (!term.starts_with(pieces_.front())) return false;
  term.remove_prefix(pieces_.front().size());
  if (!term.ends_with(pieces_.back())) return false;
  term.remove_suffix(pieces_.back().size());
  for (size_t i = 1; i + 1 < pieces_.size(); ++i) {
    const size_t found = term.find(pieces_[i]);
    if (found == std::string_view::npos) return false;
    term.remove_prefix(found + pieces_[i].size());
  }
  return true;
}

bool TermPattern::MatchesDigits(std::string_view term) const {
  size_t left = text_.size();
  for (size_t at = term.size(); at-- > 0 && left > 0;) {
    if (IsDigit(term[at]) && term[at] != text_[--left]) return false;
  }
  return left == 0;
}

std::string EscapeWildcard(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '*' || c == '?' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace ordex
