#include "index/search/text_matchers.h"

#include <absl/container/inlined_vector.h>

#include "index/analysis/analyzer.h"
#include "index/search/column_matchers.h"
#include "index/segment/scan.h"

namespace ordex {
namespace {

using Cost = Matcher::Cost;

// The terms that a pattern could match, and a test that is quick for those that it does not.
class PatternTest {
 public:
  PatternTest(const TermPattern& pattern, const Dictionary& dictionary)
      : pattern_(pattern),
        dictionary_(dictionary),
        range_{dictionary.LowerBound(pattern.prefix()),
               dictionary.LowerBound(pattern.prefix() + std::string(kAfterAllTerms))},
        uses_digits_(pattern.last_digits() && dictionary.last_digits().size() > 0),
        digits_(pattern.last_digits().value_or(0)) {}

  // How many rows can be tested in the time that Enumerate() takes.
  [[nodiscard]] uint32_t enumeration_cost() const {
    return uses_digits_ ? range_.size() / 48 : range_.size() / 8;
  }
  [[nodiscard]] uint32_t term_count() const { return range_.size(); }
  [[nodiscard]] bool uses_digits() const { return uses_digits_; }

  [[nodiscard]] bool Matches(uint64_t ordinal) const {
    if (ordinal - range_.begin >= range_.size()) return false;
    if (uses_digits_ && dictionary_.last_digits()[ordinal] != digits_) return false;
    return pattern_.Matches(dictionary_.Read(ordinal, buffer_));
  }

  [[nodiscard]] std::vector<uint64_t> Enumerate() const {
    std::vector<uint64_t> ordinals;
    for (uint32_t first = range_.begin; first < range_.end; first += RowSet::kMaxRows) {
      RowSet terms = RowSet::All({first, std::min(first + RowSet::kMaxRows, range_.end)});
      if (uses_digits_) KeepCodesBetween(dictionary_.last_digits(), digits_, digits_, terms);
      terms.ForEach([&](uint32_t ordinal) {
        if (pattern_.Matches(dictionary_.Read(ordinal, buffer_))) ordinals.push_back(ordinal);
      });
    }
    return ordinals;
  }

 private:
  const TermPattern& pattern_;
  const Dictionary& dictionary_;
  Span range_;
  bool uses_digits_;
  uint16_t digits_;
  mutable std::string buffer_;
};

// Tests each term when a row first shows it: a merchant uses few of a segment's terms, and the work
// is spread over the windows.
class LazyPatternFilter {
 public:
  LazyPatternFilter(const TermPattern& pattern, PatternTest test, const Column& column,
                    uint32_t visited)
      : test_(std::move(test)),
        column_(column),
        verdicts_(column.dictionary().size() + kGroup),
        piece_(visited > column.dictionary().size() / 4 ? pattern.required_piece() : "") {}

  void operator()(RowSet& rows) {
    column_.KeepRows(rows, [this](uint64_t ordinal) { return Matches(ordinal); });
  }

 private:
  enum class Verdict : uint8_t { kUnseen, kInLikelyGroup, kNo, kYes };
  static constexpr uint32_t kGroup = Offsets::kGroup;

  bool Matches(uint64_t ordinal) {
    if (verdicts_[ordinal] < Verdict::kNo) Judge(static_cast<uint32_t>(ordinal));
    return verdicts_[ordinal] == Verdict::kYes;
  }

  void Judge(uint32_t ordinal) {
    if (!piece_.empty() && verdicts_[ordinal] == Verdict::kUnseen) {
      const uint32_t first = ordinal - (ordinal % kGroup);
      std::fill_n(&verdicts_[first], kGroup,
                  MayHaveMatch(first) ? Verdict::kInLikelyGroup : Verdict::kNo);
    }
    if (verdicts_[ordinal] != Verdict::kNo)
      verdicts_[ordinal] = test_.Matches(ordinal) ? Verdict::kYes : Verdict::kNo;
  }

  // One pass over the bytes of a group of terms costs about as much as testing one.
  [[nodiscard]] bool MayHaveMatch(uint32_t first) const {
    const Dictionary& terms = column_.dictionary();
    const auto [prefix, rest] = terms.PartsOf(std::min(first + kGroup, terms.size()) - 1);
    for (size_t size = 1; size < piece_.size(); ++size) {
      if (prefix.ends_with(piece_.substr(0, size))) return true;
    }
    return HasPiece({terms.PartsOf(first).rest.begin(), rest.end()}, piece_);
  }

  PatternTest test_;
  const Column& column_;
  std::vector<Verdict> verdicts_;
  std::string_view piece_;  // Empty where too few of a group's terms will come up.
};

}  // namespace

MatcherPtr BindLeaf(const PatternQuery& query, const Column& column, uint32_t visited) {
  const PatternTest test(*query.pattern, column.dictionary());
  if (test.term_count() == 0) return nullptr;
  if (test.enumeration_cost() < visited &&
      (test.uses_digits() || test.term_count() <= RowSet::kMaxRows / 8)) {
    return MatchCodes(column, test.Enumerate(), visited);
  }
  if (test.uses_digits() || column.dictionary().size() / 512 > visited) {
    return MakeMatcher(Cost::kEachTerm, [&column, test](RowSet& rows) {
      column.KeepRows(rows, [&](uint64_t ordinal) { return test.Matches(ordinal); });
    });
  }
  return MakeMatcher(Cost::kEachTerm, LazyPatternFilter(*query.pattern, test, column, visited));
}

PhraseCounter::PhraseCounter(const PhraseQuery& phrase, const Column& column)
    : column_(column),
      slop_(phrase.slop),
      boundary_(column.dictionary().LowerBound(kValueBoundary)) {
  for (const std::string& token : phrase.tokens) {
    if (token == kRemovedWord) continue;
    const bool is_prefix = phrase.ends_in_prefix && &token == &phrase.tokens.back();
    const std::string end =
        token + (is_prefix ? std::string(kAfterAllTerms) : std::string(1, '\0'));
    words_.push_back(
        {&token - phrase.tokens.data(),
         {column.dictionary().LowerBound(token), column.dictionary().LowerBound(end)}});
  }
}

float PhraseCounter::FrequencyIn(uint32_t row) const {
  const Span entries = column_.Entries(row);
  if (words_.size() == 1) {
    const PackedInts codes = column_.codes();
    const Span terms = words_[0].terms;
    uint32_t count = 0;
    for (uint32_t entry = entries.begin; entry < entries.end; ++entry)
      count += codes[entry] - terms.begin < terms.size() ? 1 : 0;
    return static_cast<float>(count);
  }
  float frequency = 0;
  for (uint32_t begin = entries.begin, end = begin; begin < entries.end; begin = ++end) {
    while (end < entries.end && column_.codes()[end] != boundary_) ++end;
    frequency += FrequencyInValue({begin, end});
  }
  return frequency;
}

// Keeps a cursor on each word, and always moves the one that is furthest behind its place. While
// that stays the same word, only the closest fit counts.
float PhraseCounter::FrequencyInValue(Span entries) const {
  absl::InlinedVector<int64_t, 8> at(words_.size(), int64_t{entries.begin} - 1);
  // Two words cannot share a token: the one that comes later in the phrase moves on.
  const auto advance = [&](size_t word) {
    while (++at[word] < entries.end) {
      if (column_.codes()[at[word]] - words_[word].terms.begin >= words_[word].terms.size())
        continue;
      size_t other = 0;
      while (other < at.size() && (other == word || at[other] != at[word])) ++other;
      if (other == at.size()) return true;
      word = std::max(word, other);
    }
    return false;
  };
  for (size_t word = 0; word < words_.size(); ++word) {
    if (!advance(word)) return 0;
  }
  const auto start = [&](size_t word) { return at[word] - words_[word].place; };
  float frequency = 0;
  int64_t closest = kHighest;
  const auto count = [&] {
    if (closest <= slop_) frequency += 1 / static_cast<float>(1 + closest);
    closest = kHighest;
  };
  for (size_t last = 0; !words_.empty();) {
    const size_t before = last;
    int64_t furthest = kLowest;
    for (size_t word = 0; word < words_.size(); ++word) {
      furthest = std::max(furthest, start(word));
      if (start(word) < start(last)) last = word;
    }
    if (last != before || closest == 0) count();
    closest = std::min(closest, furthest - start(last));
    if (!advance(last)) break;
  }
  count();
  return frequency;
}

MatcherPtr BindLeaf(const PhraseQuery& query, const Column& column, uint32_t visited) {
  if (query.slop > 0 || query.ends_in_prefix) {
    return MakeMatcher(Cost::kEachTerm, [counter = PhraseCounter(query, column)](RowSet& rows) {
      rows.KeepIf([&](uint32_t row) { return counter.FrequencyIn(row) > 0; });
    });
  }
  const std::optional<uint32_t> boundary = column.dictionary().Find(kValueBoundary);
  std::vector<CodeTest> phrase;
  std::vector<MatcherPtr> steps;
  for (const std::string& token : query.tokens) {
    if (token == kRemovedWord) {
      phrase.push_back({boundary.value_or(0), boundary ? CodeTest::kOther : CodeTest::kAny});
      continue;
    }
    const std::optional<uint32_t> ordinal = column.dictionary().Find(token);
    if (!ordinal) return nullptr;
    phrase.push_back({*ordinal, CodeTest::kEqual});
    steps.push_back(MatchCodes(column, {*ordinal}, visited));
  }
  steps.push_back(MakeMatcher(Cost::kEachTerm, [&column, phrase = std::move(phrase)](RowSet& rows) {
    std::vector<Span> lists;
    lists.reserve(rows.Count());
    rows.ForEach([&](uint32_t row) { lists.push_back(column.Entries(row)); });
    KeepSequences(column.codes(), phrase, lists);
    rows.KeepIf([list = lists.begin()](uint32_t) mutable { return !list++->empty(); });
  }));
  return MatchAllOf(std::move(steps));
}

}  // namespace ordex
