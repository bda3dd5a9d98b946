#include "index/search/word_marks.h"

#include <algorithm>

namespace ordex {
namespace {

struct Word {
  std::string token;
  std::string_view origin;
  bool is_marked = false;
};

void AppendConditions(const Query& query, std::vector<Query>& conditions) {
  if (const auto* compound = query.As<BoolQuery>()) {
    for (const Query& clause : compound->must) AppendConditions(clause, conditions);
    for (const Query& clause : compound->should) AppendConditions(clause, conditions);
  } else if (const auto* nested = query.As<NestedQuery>()) {
    AppendConditions(nested->inside[0], conditions);
  } else if (query.As<TermsQuery>() != nullptr || query.As<TermRangeQuery>() != nullptr ||
             query.As<PatternQuery>() != nullptr || query.As<PhraseQuery>() != nullptr) {
    conditions.push_back(query);
  }
}

class Marker {
 public:
  Marker(std::vector<Word>& words, std::optional<ColumnRef> column)
      : words_(words), column_(column) {}

  void operator()(const TermsQuery& query) const {
    MarkEach(query.column, [&](const std::string& token) {
      return std::ranges::binary_search(query.terms, token);
    });
  }
  void operator()(const TermRangeQuery& query) const {
    MarkEach(query.column,
             [&](const std::string& token) { return token >= query.begin && token < query.end; });
  }
  void operator()(const PatternQuery& query) const {
    MarkEach(query.column, [&](const std::string& token) { return query.pattern->Matches(token); });
  }
  void operator()(const PhraseQuery& query) const {
    if (column_.value_or(query.column) != query.column) return;
    for (int64_t start = -int64_t{query.slop}; start < std::ssize(words_); ++start)
      MarkPhrase(query, start);
  }
  void operator()(const auto& /*other*/) const {}

 private:
  void MarkEach(ColumnRef column, absl::FunctionRef<bool(const std::string&)> matches) const {
    if (column_.value_or(column) != column) return;
    for (Word& word : words_) word.is_marked |= word.token != kRemovedWord && matches(word.token);
  }

  // Each token may stand up to `slop` places after where a phrase from `start` would have it.
  void MarkPhrase(const PhraseQuery& query, int64_t start) const {
    std::vector<int64_t> places;
    for (int64_t i = 0; i < std::ssize(query.tokens); ++i) {
      const std::string& token = query.tokens[i];
      if (token == kRemovedWord) continue;
      const bool is_prefix = query.ends_in_prefix && &token == &query.tokens.back();
      const int64_t end = std::min(start + i + query.slop + 1, std::ssize(words_));
      int64_t at = std::max<int64_t>(start + i, 0);
      while (at < end &&
             (!(is_prefix ? words_[at].token.starts_with(token) : words_[at].token == token) ||
              std::ranges::contains(places, at)))
        ++at;
      if (at >= end) return;
      places.push_back(at);
    }
    for (const int64_t at : places) words_[at].is_marked = true;
  }

  std::vector<Word>& words_;
  std::optional<ColumnRef> column_;
};

}  // namespace

std::vector<Query> ConditionsOnTerms(const Query& query) {
  std::vector<Query> conditions;
  AppendConditions(query, conditions);
  return conditions;
}

std::vector<std::string_view> MarkWords(const Field& field, std::string_view text,
                                        const std::vector<Query>& conditions, bool of_any_field) {
  std::vector<Word> words;
  if (field.type == FieldType::kText) {
    field.analyzer.Run(text, [&words](std::string_view token, std::string_view origin) {
      words.push_back({std::string(token), origin});
    });
  } else if (!field.Ignores(text)) {
    words.push_back({field.analyzer.Normalize(text), text});
  }
  const Marker marker(words, of_any_field ? std::nullopt : std::optional(field.column));
  for (const Query& condition : conditions) std::visit(marker, condition.node);
  std::vector<std::string_view> marks;
  for (const Word& word : words) {
    if (!word.is_marked || word.origin.empty()) continue;
    if (marks.empty() || word.origin.begin() >= marks.back().end()) {
      marks.push_back(word.origin);
    } else {  // N-grams overlap.
      marks.back() = {marks.back().begin(), std::max(marks.back().end(), word.origin.end())};
    }
  }
  return marks;
}

}  // namespace ordex
