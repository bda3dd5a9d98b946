#include "index/search/text_matchers.h"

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
    return pattern_.Matches(dictionary_[ordinal]);
  }

  [[nodiscard]] std::vector<uint64_t> Enumerate() const {
    std::vector<uint64_t> ordinals;
    for (uint32_t first = range_.begin; first < range_.end; first += RowSet::kMaxRows) {
      RowSet terms = RowSet::All({first, std::min(first + RowSet::kMaxRows, range_.end)});
      if (uses_digits_) KeepCodesBetween(dictionary_.last_digits(), digits_, digits_, terms);
      terms.ForEach([&](uint32_t ordinal) {
        if (pattern_.Matches(dictionary_[ordinal])) ordinals.push_back(ordinal);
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
  // Tests each term when a row first shows it: a merchant uses few of a segment's terms, and the
  // work is spread over the windows.
  enum class Verdict : uint8_t { kUntested, kNo, kYes };
  return MakeMatcher(Cost::kEachTerm,
                     [&column, test, verdicts = std::vector<Verdict>(column.dictionary().size())](
                         RowSet& rows) mutable {
                       column.KeepRows(rows, [&](uint64_t ordinal) {
                         Verdict& verdict = verdicts[ordinal];
                         if (verdict == Verdict::kUntested)
                           verdict = test.Matches(ordinal) ? Verdict::kYes : Verdict::kNo;
                         return verdict == Verdict::kYes;
                       });
                     });
}

MatcherPtr BindLeaf(const PhraseQuery& query, const Column& column, uint32_t visited) {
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
    // The candidates lie far apart, and each would otherwise wait for memory in turn.
    rows.ForEach([&](uint32_t row) {
      __builtin_prefetch(column.codes().address(column.Entries(row).begin));
    });
    rows.KeepIf(
        [&](uint32_t row) { return HasSequence(column.codes(), column.Entries(row), phrase); });
  }));
  return MatchAllOf(std::move(steps));
}

}  // namespace ordex
