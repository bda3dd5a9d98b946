#include <re2/re2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>

#include "base/json_read.h"
#include "base/text.h"
#include "base/utf8.h"
#include "index/analysis/analysis_parts.h"
#include "index/analysis/lucene_parts.h"
#include "index/analysis/standard_tokenizer.h"

namespace ordex {
namespace {

constexpr size_t kMaxTokenCharacters = 255;
constexpr int64_t kMaxGram = 50;

struct CharacterClass {
  std::string_view name;
  uint32_t categories;
};

constexpr std::array kClasses = {
    CharacterClass{"letter", U_GC_L_MASK}, CharacterClass{"digit", U_GC_ND_MASK},
    CharacterClass{"punctuation", U_GC_P_MASK}, CharacterClass{"symbol", U_GC_S_MASK},
    CharacterClass{"whitespace", U_GC_Z_MASK | U_GC_CC_MASK}};

template <typename Predicate>
void ForEachRun(std::string_view text, size_t max_characters, Predicate belongs, TokenSink sink) {
  size_t begin = 0;
  size_t count = 0;
  for (size_t at = 0; at < text.size();) {
    const size_t before = at;
    const bool is_inside = belongs(NextCodePoint(text, at));
    if (is_inside && ++count < max_characters && at < text.size()) continue;
    const std::string_view run = text.substr(begin, (is_inside ? at : before) - begin);
    if (!run.empty()) sink(run, run);
    begin = at;
    count = 0;
  }
}

absl::StatusOr<Tokenizer> MakeGrams(const PartSettings& settings, bool at_edge) {
  RETURN_IF_ERROR(settings.Expect({"min_gram", "max_gram", "token_chars"}));
  ASSIGN_OR_RETURN(const int64_t least, ReadInteger(settings["min_gram"], 1, 1, kMaxGram));
  ASSIGN_OR_RETURN(const int64_t most, ReadInteger(settings["max_gram"], 2, least, kMaxGram));
  ASSIGN_OR_RETURN(const std::vector<std::string> names, ReadTexts(settings["token_chars"]));
  uint32_t categories = names.empty() ? ~0U : 0;
  for (const std::string& name : names) {
    const auto* known = std::ranges::find(kClasses, name, &CharacterClass::name);
    if (known == kClasses.end())
      return BadArgument("the token_chars {} are not supported", Quoted(name));
    categories |= known->categories;
  }
  return [=](std::string_view text, TokenSink sink) {
    const auto cut = [&](std::string_view word, std::string_view) {
      for (size_t begin = 0; begin < word.size() && (begin == 0 || !at_edge);
           NextCodePoint(word, begin)) {
        size_t end = begin;
        for (int64_t size = 1; size <= most && end < word.size(); ++size) {
          NextCodePoint(word, end);
          if (size >= least) sink(word.substr(begin, end - begin), word.substr(begin, end - begin));
        }
      }
    };
    ForEachRun(
        text, SIZE_MAX, [categories](int32_t c) { return (U_GET_GC_MASK(c) & categories) != 0; },
        cut);
  };
}

absl::StatusOr<Tokenizer> MakeSplitter(const PartSettings& settings) {
  RETURN_IF_ERROR(settings.Expect({"pattern"}));
  ASSIGN_OR_RETURN(const std::string_view pattern, ReadText(settings["pattern"], "\\W+"));
  auto separator = std::make_shared<RE2>(std::string(pattern), RE2::Quiet);
  if (!separator->ok() || RE2::FullMatch("", *separator))
    return BadArgument("the pattern {} is not supported", Quoted(pattern));
  return [separator](std::string_view text, TokenSink sink) {
    for (size_t at = 0; at < text.size();) {
      re2::StringPiece found(text.end(), 0);
      const bool has_more = separator->Match({text.data(), text.size()}, at, text.size(),
                                             RE2::UNANCHORED, &found, 1) &&
                            !found.empty();
      const std::string_view token =
          text.substr(at, has_more ? found.data() - &text[at] : text.size());
      if (!token.empty()) sink(token, token);
      at += token.size() + found.size();
    }
  };
}

void SplitAtNonLetters(std::string_view text, TokenSink sink) {
  ForEachRun(text, kMaxTokenCharacters, [](int32_t c) { return u_isalpha(c) != 0; }, sink);
}

}  // namespace

absl::StatusOr<Tokenizer> MakeTokenizer(const PartSettings& settings) {
  const std::string_view type = settings.type();
  if (type == "ngram" || type == "edge_ngram") return MakeGrams(settings, type != "ngram");
  if (type == "pattern") return MakeSplitter(settings);
  RETURN_IF_ERROR(settings.Expect({}));
  if (type == "standard")
    return [](std::string_view text, TokenSink sink) { TokenizeStandard(text, false, sink); };
  if (type == "keyword") return [](std::string_view text, TokenSink sink) { sink(text, text); };
  if (type == "letter") return SplitAtNonLetters;
  if (type == "classic") return LuceneClassicTokenizer();
  if (type == "whitespace") {
    return [](std::string_view text, TokenSink sink) {
      ForEachRun(text, kMaxTokenCharacters, [](int32_t c) { return u_isWhitespace(c) == 0; }, sink);
    };
  }
  if (type != "lowercase") return BadArgument("the tokenizer {} is not supported", Quoted(type));
  return [](std::string_view text, TokenSink sink) {
    SplitAtNonLetters(text, [sink](std::string_view word, std::string_view origin) {
      std::string lower(word);
      LowerCase(lower);
      sink(lower, origin);
    });
  };
}

}  // namespace ordex
