#include "index/query/term_pattern.h"

#include <absl/strings/ascii.h>
#include <re2/re2.h>

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "base/utf8.h"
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
  } else if (kind == Kind::kFuzzy) {
    pattern->CompileFuzzy();
  } else if (kind == Kind::kRegex || kind == Kind::kRegexAnyCase) {
    RETURN_IF_ERROR(pattern->CompileRegex());
  } else {
    RETURN_IF_ERROR(pattern->CompileWildcard());
  }
  return pattern;
}

absl::Status TermPattern::CompileWildcard() {
  const bool any_case = kind_ == Kind::kWildcardAnyCase;
  // Compiling a regular expression costs more than a whole search, so stars alone do without.
  const bool needs_regex = any_case || text_.contains('?');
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

absl::Status TermPattern::CompileRegex() {
  const bool any_case = kind_ == Kind::kRegexAnyCase;
  std::string regex = "(?s)";
  bool is_quoted = false;
  bool in_class = false;
  for (size_t at = 0; at < text_.size(); ++at) {
    const char c = text_[at];
    if (c == '"' && !in_class) {
      regex += (is_quoted = !is_quoted) ? "(" : ")";
    } else if (c == '\\' && !is_quoted && at + 1 < text_.size()) {
      const bool is_class = std::string_view("dDsSwW").find(text_[++at]) != std::string_view::npos;
      regex +=
          is_class ? text_.substr(at - 1, 2) : LiteralAsRegex(text_[at], any_case && !in_class);
    } else if (in_class ||
               (!is_quoted && std::string_view(".?+*|{}(),").find(c) != std::string_view::npos)) {
      regex += c == '[' ? "\\[" : std::string(1, c);
      in_class &= c != ']';
    } else if (!is_quoted && std::string_view("#@&<~").find(c) != std::string_view::npos) {
      return BadArgument(
          "the operator {} is not supported; put a backslash before it to mean the character", c);
    } else {
      in_class = c == '[' && !is_quoted;
      regex += in_class ? "[" : LiteralAsRegex(c, any_case);
    }
  }
  regex_ = std::make_unique<RE2>(regex, RE2::Quiet);
  return regex_->ok()
             ? absl::OkStatus()
             : BadArgument("{} is not a regular expression, or is too complex", Quoted(text_));
}

// The text is the number of edits, an s if two characters may swap, the prefix, a tab and the rest.
void TermPattern::CompileFuzzy() {
  const size_t tab = text_.find('\t', 2);
  prefix_ = text_.substr(2, tab - 2);
  for (size_t at = tab + 1; at < text_.size();)
    wanted_ += static_cast<char32_t>(NextCodePoint(text_, at));
}

bool TermPattern::IsNear(std::string_view term) const {
  const auto edits = static_cast<uint32_t>(text_[0] - '0');
  if (!term.starts_with(prefix_)) return false;
  // Three rows of the table of distances between the starts of the two words.
  std::vector<uint32_t> row(wanted_.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<uint32_t> last = row;
  std::vector<uint32_t> before = row;
  char32_t previous = 0;
  for (size_t at = prefix_.size(); at < term.size();) {
    const auto c = static_cast<char32_t>(NextCodePoint(term, at));
    before.swap(last);
    last.swap(row);
    row[0] = last[0] + 1;
    for (size_t i = 1; i < row.size(); ++i) {
      row[i] = std::min({last[i] + 1, row[i - 1] + 1, last[i - 1] + (wanted_[i - 1] == c ? 0 : 1)});
      if (text_[1] == 's' && i > 1 && c == wanted_[i - 2] && previous == wanted_[i - 1])
        row[i] = std::min(row[i], before[i - 2] + 1);
    }
    if (std::ranges::min(row) > edits) return false;
    previous = c;
  }
  return row.back() <= edits;
}

std::string DescribeFuzzy(std::string_view term, int edits, size_t same_characters,
                          bool allows_swaps) {
  size_t end = 0;
  for (; end < term.size() && term[end] != '\t' && same_characters > 0; --same_characters)
    NextCodePoint(term, end);
  return fmt::format("{}{}{}\t{}", edits, allows_swaps ? 's' : '-', term.substr(0, end),
                     term.substr(end));
}

std::string_view TermPattern::required_piece() const {
  if (pieces_.empty() || kind_ == Kind::kWildcardAnyCase) return {};
  return *std::ranges::max_element(pieces_, {}, &std::string::size);
}

bool TermPattern::Matches(std::string_view term) const {
  if (regex_ != nullptr) return RE2::FullMatch({term.data(), term.size()}, *regex_);
  if (kind_ == Kind::kWildcard) return MatchesPieces(term);
  if (kind_ == Kind::kDigitSuffix) return MatchesDigits(term);
  if (kind_ == Kind::kFuzzy) return IsNear(term);
  return std::ranges::all_of(pieces_,
                             [term](const std::string& word) { return term.contains(word); });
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
