#include "index/analysis/analyzer.h"

#include "base/json_read.h"
#include "base/text.h"
#include "index/analysis/analysis_parts.h"
#include "index/analysis/lucene_parts.h"
#include "index/analysis/standard_tokenizer.h"

namespace ordex {
namespace {

constexpr size_t kMaxFilters = 20;

absl::Status AddFilters(const Json& names, const Json& settings, Analyzer& analyzer) {
  ASSIGN_OR_RETURN(const std::vector<std::string> list, ReadTexts(names));
  if (list.size() > kMaxFilters)
    return BadArgument("an analyzer takes at most {} filters", kMaxFilters);
  for (const std::string& name : list) {
    ASSIGN_OR_RETURN(analyzer.filters.emplace_back(), MakeFilter({settings, "filter", name}));
  }
  return absl::OkStatus();
}

absl::StatusOr<Analyzer> Assemble(std::string_view tokenizer,
                                  std::initializer_list<std::string_view> filters) {
  Analyzer analyzer;
  ASSIGN_OR_RETURN(analyzer.tokenizer, MakeTokenizer({Json(), "", tokenizer}));
  for (const std::string_view name : filters) {
    ASSIGN_OR_RETURN(analyzer.filters.emplace_back(), MakeFilter({Json(), "", name}));
  }
  return analyzer;
}

absl::StatusOr<Analyzer> BuiltIn(std::string_view type) {
  if (type == "standard" || type == "default")
    return Analyzer{
        [](std::string_view text, TokenSink sink) { TokenizeStandard(text, true, sink); },
        {},
        true};
  if (type == "english")
    return Assemble("standard", {"possessive_english", "lowercase", "stop", "porter_stem"});
  if (type == "snowball")
    return Assemble("standard", {"possessive_english", "lowercase", "stop", "snowball"});
  if (type == "simple") return Assemble("letter", {"lowercase"});
  if (type == "stop") return Assemble("letter", {"lowercase", "stop"});
  if (type == "whitespace" || type == "keyword") return Assemble(type, {});
  if (type == "pattern") return Assemble(type, {"lowercase"});
  if (Tokenizer whole = LuceneAnalyzer(type)) return Analyzer{std::move(whole), {}, true};
  if (TokenFilter stemmer = LuceneStemmer(type); stemmer.apply) {
    ASSIGN_OR_RETURN(Analyzer analyzer, Assemble("standard", {"lowercase"}));
    analyzer.filters.push_back(std::move(stemmer));
    return analyzer;
  }
  return BadArgument("the analyzer {} is not supported", Quoted(type));
}

}  // namespace

void Analyzer::Run(std::string_view text, TokenSink sink) const {
  if (filters.empty()) return tokenizer(text, sink);
  std::string token;
  tokenizer(text, [&](std::string_view raw, std::string_view origin) {
    token.assign(raw);
    for (auto filter = filters.begin(); filter != filters.end() && token != kRemovedWord; ++filter)
      filter->apply(token);
    sink(token, origin);
  });
}

std::string Analyzer::Normalize(std::string_view text) const {
  std::string normal(text);
  if (tokenizer_lowers) LowerCase(normal);
  for (const TokenFilter& filter : filters) {
    if (filter.normalizes) filter.apply(normal);
  }
  return normal;
}

absl::StatusOr<Analyzer> FindAnalyzer(std::string_view name, const Json& settings) {
  const PartSettings own(settings, "analyzer", name.empty() ? "default" : name);
  if (!own["tokenizer"].is_null()) {
    RETURN_IF_ERROR(own.Expect({"tokenizer", "filter"}));
    Analyzer analyzer{.tokenizer_lowers = own["tokenizer"].text == "lowercase"};
    ASSIGN_OR_RETURN(analyzer.tokenizer,
                     MakeTokenizer({settings, "tokenizer", own["tokenizer"].text}));
    RETURN_IF_ERROR(AddFilters(own["filter"], settings, analyzer));
    return analyzer;
  }
  RETURN_IF_ERROR(own.type() == "standard" ? own.Expect({"stopwords"}) : own.Expect({}));
  ASSIGN_OR_RETURN(Analyzer analyzer, BuiltIn(own.type()));
  if (!own["stopwords"].is_null()) {
    ASSIGN_OR_RETURN(analyzer.filters.emplace_back(), MakeStopFilter(own["stopwords"]));
  }
  return analyzer;
}

absl::StatusOr<Analyzer> FindNormalizer(std::string_view name, const Json& settings) {
  const PartSettings own(settings, "normalizer", name);
  if (!own.is_defined())
    return name == "lowercase" ? Assemble("keyword", {name})
                               : BadArgument("there is no normalizer {}", Quoted(name));
  RETURN_IF_ERROR(own.Expect({"filter"}));
  ASSIGN_OR_RETURN(Analyzer analyzer, Assemble("keyword", {}));
  RETURN_IF_ERROR(AddFilters(own["filter"], settings, analyzer));
  for (const TokenFilter& filter : analyzer.filters) {
    if (!filter.normalizes)
      return BadArgument("the normalizer {} has a filter that works on whole words", Quoted(name));
  }
  return analyzer;
}

}  // namespace ordex
