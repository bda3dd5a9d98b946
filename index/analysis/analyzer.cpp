#include "index/analysis/analyzer.h"

#include <LuceneHeaders.h>
#include <PositionIncrementAttribute.h>
#include <TermAttribute.h>

#include <array>

#include "base/text.h"
#include "base/utf8.h"
#include "index/analysis/standard_tokenizer.h"

namespace ordex {
namespace {

// Lucene++'s own conversions go through UTF-16 pairs and fixed buffers.
Lucene::String Widen(std::string_view text) {
  Lucene::String wide;
  for (size_t at = 0; at < text.size();) wide += static_cast<wchar_t>(NextCodePoint(text, at));
  return wide;
}

void Emit(std::wstring_view wide, TokenSink sink) {
  std::string token;
  for (const wchar_t c : wide) AppendCodePoint(token, c);
  sink(token);
}

// `Make` builds the Lucene++ analyzer. Each thread has its own, as they reuse their streams.
template <auto Make>
void RunLucene(std::string_view text, TokenSink sink) {
  thread_local const Lucene::AnalyzerPtr analyzer = Make();
  const Lucene::TokenStreamPtr stream =
      analyzer->reusableTokenStream(L"", Lucene::newLucene<Lucene::StringReader>(Widen(text)));
  const auto term = stream->addAttribute<Lucene::TermAttribute>();
  const auto step = stream->addAttribute<Lucene::PositionIncrementAttribute>();
  stream->reset();
  while (stream->incrementToken()) {
    for (int skipped = 1; skipped < step->getPositionIncrement(); ++skipped) sink(kRemovedWord);
    Emit({term->termBufferArray(), static_cast<size_t>(term->termLength())}, sink);
  }
}

template <typename Kind>
Lucene::AnalyzerPtr Plain() {
  return Lucene::newLucene<Kind>();
}

template <typename Kind>
Lucene::AnalyzerPtr WithStopWords() {
  return Lucene::newLucene<Kind>(Lucene::LuceneVersion::LUCENE_30);
}

// Takes words that are already split and in lower case.
class EnglishFilters final : public Lucene::Analyzer {
 public:
  Lucene::TokenStreamPtr tokenStream(const Lucene::String& /*field*/,
                                     const Lucene::ReaderPtr& reader) override {
    return Lucene::newLucene<Lucene::PorterStemFilter>(Lucene::newLucene<Lucene::StopFilter>(
        true, Lucene::newLucene<Lucene::WhitespaceTokenizer>(reader), stop_words_));
  }

 private:
  Lucene::HashSet<Lucene::String> stop_words_ = Lucene::StopAnalyzer::ENGLISH_STOP_WORDS_SET();
};

// The standard tokens, without possessives and stop words, and stemmed.
void English(std::string_view text, TokenSink sink) {
  std::string words;
  TokenizeStandard(text, [&words](std::string_view token) {
    for (const std::string_view possessive : {"'s", "’s", "＇s"}) {
      if (token.ends_with(possessive)) token.remove_suffix(possessive.size());
    }
    words.append(token).append(" ");
  });
  RunLucene<Plain<EnglishFilters>>(words, sink);
}

void Whole(std::string_view text, TokenSink sink) { sink(text); }

struct Named {
  std::string_view name;
  Analyzer analyzer;
};

constexpr std::array kAnalyzers = {
    Named{"standard", TokenizeStandard},
    Named{"english", English},
    Named{"classic", RunLucene<WithStopWords<Lucene::StandardAnalyzer>>},
    Named{"stop", RunLucene<WithStopWords<Lucene::StopAnalyzer>>},
    Named{"simple", RunLucene<Plain<Lucene::SimpleAnalyzer>>},
    Named{"whitespace", RunLucene<Plain<Lucene::WhitespaceAnalyzer>>},
    Named{"keyword", Whole},
};

}  // namespace

absl::StatusOr<Analyzer> FindAnalyzer(std::string_view name) {
  if (name.empty()) return kAnalyzers[0].analyzer;
  for (const Named& named : kAnalyzers) {
    if (named.name == name) return named.analyzer;
  }
  std::string names;
  for (const Named& named : kAnalyzers) names.append(names.empty() ? "" : ", ").append(named.name);
  return BadArgument("the analyzer {} is not supported; there are {}", Quoted(name), names);
}

}  // namespace ordex
