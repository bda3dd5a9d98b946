#pragma once

#include <set>

#include "index/analysis/analyzer.h"

// What Lucene++ has of analysis. Each gives an empty function for a name that it does not know.
namespace ordex {

// A whole analyzer, which also lowers the case.
[[nodiscard]] Tokenizer LuceneAnalyzer(std::string_view name);
[[nodiscard]] Tokenizer LuceneClassicTokenizer();
[[nodiscard]] TokenFilter LuceneFilter(std::string_view name);
// Snowball's, by the language's name in lower case.
[[nodiscard]] TokenFilter LuceneStemmer(std::string_view language);
[[nodiscard]] std::set<std::string> LuceneStopWords();

}  // namespace ordex
