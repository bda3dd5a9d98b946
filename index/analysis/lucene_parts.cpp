#include "index/analysis/lucene_parts.h"

#include <LuceneHeaders.h>

// The rest need the one above.
#include <ASCIIFoldingFilter.h>
#include <ArabicAnalyzer.h>
#include <ArabicNormalizationFilter.h>
#include <BrazilianAnalyzer.h>
#include <CJKAnalyzer.h>
#include <CzechAnalyzer.h>
#include <DutchAnalyzer.h>
#include <ElisionFilter.h>
#include <FrenchAnalyzer.h>
#include <GermanAnalyzer.h>
#include <GreekAnalyzer.h>
#include <OffsetAttribute.h>
#include <PersianAnalyzer.h>
#include <PersianNormalizationFilter.h>
#include <PositionIncrementAttribute.h>
#include <RussianAnalyzer.h>
#include <SnowballFilter.h>
#include <TermAttribute.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"
#include "base/utf8.h"

namespace ordex {
namespace {

using Lucene::newLucene;
using Lucene::TokenStreamPtr;

constexpr std::array<std::string_view, 16> kSnowballLanguages = {
    "danish",    "dutch",  "english",    "finnish",  "french",  "german",  "hungarian", "italian",
    "norwegian", "porter", "portuguese", "romanian", "russian", "spanish", "swedish",   "turkish"};

// Lucene++'s own conversions go through UTF-16 pairs and fixed buffers.
Lucene::String Widen(std::string_view text, std::vector<size_t>* starts = nullptr) {
  Lucene::String wide;
  for (size_t at = 0; at < text.size();) {
    if (starts != nullptr) starts->push_back(at);
    wide += static_cast<wchar_t>(NextCodePoint(text, at));
  }
  return wide;
}

std::string Narrow(std::wstring_view wide) {
  std::string text;
  for (const wchar_t c : wide) AppendCodePoint(text, c);
  return text;
}

std::string TextOf(Lucene::TermAttribute& term) {
  return Narrow({term.termBufferArray(), static_cast<size_t>(term.termLength())});
}

template <typename Open>
void Drain(std::string_view text, TokenSink sink, Open open) {
  std::vector<size_t> starts;
  const TokenStreamPtr stream = open(newLucene<Lucene::StringReader>(Widen(text, &starts)));
  starts.push_back(text.size());
  const auto start_of = [&starts](size_t character) {
    return starts[std::min(character, starts.size() - 1)];
  };
  const auto term = stream->addAttribute<Lucene::TermAttribute>();
  const auto step = stream->addAttribute<Lucene::PositionIncrementAttribute>();
  const auto offsets = stream->addAttribute<Lucene::OffsetAttribute>();
  stream->reset();
  while (stream->incrementToken()) {
    const size_t begin = start_of(offsets->startOffset());
    for (int skipped = 1; skipped < step->getPositionIncrement(); ++skipped)
      sink(kRemovedWord, text.substr(begin, 0));
    sink(TextOf(*term),
         text.substr(begin, std::max(begin, start_of(offsets->endOffset())) - begin));
  }
}

// Each thread has its own, as they reuse their streams.
template <typename Kind>
void RunAnalyzer(std::string_view text, TokenSink sink) {
  thread_local const Lucene::AnalyzerPtr analyzer =
      newLucene<Kind>(Lucene::LuceneVersion::LUCENE_30);
  Drain(text, sink,
        [](const Lucene::ReaderPtr& reader) { return analyzer->reusableTokenStream(L"", reader); });
}

// Feeds a filter one word at a time.
class OneWord final : public Lucene::TokenStream {
 public:
  bool incrementToken() override {
    addAttribute<Lucene::TermAttribute>()->setTermBuffer(word);
    return true;
  }
  Lucene::String word;
};

TokenFilter WordByWord(std::string_view name,
                       const std::function<TokenStreamPtr(const TokenStreamPtr&)>& wrap,
                       bool normalizes) {
  const auto apply = [name = std::string(name), wrap](std::string& token) {
    if (token.empty()) return;
    thread_local std::map<std::string, std::pair<boost::shared_ptr<OneWord>, TokenStreamPtr>>
        chains;
    auto& [feed, filter] = chains[name];
    if (feed == nullptr) filter = wrap(feed = newLucene<OneWord>());
    feed->word = Widen(token);
    filter->incrementToken();
    token = TextOf(*filter->addAttribute<Lucene::TermAttribute>());
  };
  return {apply, normalizes};
}

template <typename Kind>
TokenStreamPtr Wrap(const TokenStreamPtr& input) {
  return newLucene<Kind>(input);
}

}  // namespace

Tokenizer LuceneAnalyzer(std::string_view name) {
  static const std::map<std::string_view, Tokenizer> kAnalyzers = {
      {"classic", RunAnalyzer<Lucene::StandardAnalyzer>},
      {"cjk", RunAnalyzer<Lucene::CJKAnalyzer>},
      {"arabic", RunAnalyzer<Lucene::ArabicAnalyzer>},
      {"brazilian", RunAnalyzer<Lucene::BrazilianAnalyzer>},
      {"czech", RunAnalyzer<Lucene::CzechAnalyzer>},
      {"dutch", RunAnalyzer<Lucene::DutchAnalyzer>},
      {"french", RunAnalyzer<Lucene::FrenchAnalyzer>},
      {"german", RunAnalyzer<Lucene::GermanAnalyzer>},
      {"greek", RunAnalyzer<Lucene::GreekAnalyzer>},
      {"persian", RunAnalyzer<Lucene::PersianAnalyzer>},
      {"russian", RunAnalyzer<Lucene::RussianAnalyzer>}};
  return kAnalyzers.contains(name) ? kAnalyzers.at(name) : nullptr;
}

Tokenizer LuceneClassicTokenizer() {
  return [](std::string_view text, TokenSink sink) {
    Drain(text, sink, [](const Lucene::ReaderPtr& reader) {
      return newLucene<Lucene::StandardTokenizer>(Lucene::LuceneVersion::LUCENE_30, reader);
    });
  };
}

TokenFilter LuceneFilter(std::string_view name) {
  if (name == "asciifolding") return WordByWord(name, Wrap<Lucene::ASCIIFoldingFilter>, true);
  if (name == "arabic_normalization")
    return WordByWord(name, Wrap<Lucene::ArabicNormalizationFilter>, true);
  if (name == "persian_normalization")
    return WordByWord(name, Wrap<Lucene::PersianNormalizationFilter>, true);
  if (name == "elision") return WordByWord(name, Wrap<Lucene::ElisionFilter>, false);
  return name == "porter_stem" ? LuceneStemmer("porter") : TokenFilter();
}

TokenFilter LuceneStemmer(std::string_view language) {
  if (language == "porter") return WordByWord(language, Wrap<Lucene::PorterStemFilter>, false);
  if (!std::ranges::contains(kSnowballLanguages, language)) return {};
  return WordByWord(
      language,
      [name = Widen(language)](const TokenStreamPtr& input) {
        return newLucene<Lucene::SnowballFilter>(input, name);
      },
      false);
}

std::set<std::string> LuceneStopWords() {
  std::set<std::string> words;
  const Lucene::HashSet<Lucene::String> wide = Lucene::StopAnalyzer::ENGLISH_STOP_WORDS_SET();
  for (const Lucene::String& word : wide) words.insert(Narrow(word));
  return words;
}

}  // namespace ordex
