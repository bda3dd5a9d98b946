#include <absl/strings/ascii.h>
#include <unicode/uchar.h>

#include <set>

#include "base/json_read.h"
#include "base/text.h"
#include "base/utf8.h"
#include "index/analysis/analysis_parts.h"
#include "index/analysis/lucene_parts.h"

namespace ordex {
namespace {

void MapCharacters(std::string& text, int32_t (*map)(int32_t)) {
  std::string mapped;
  for (size_t at = 0; at < text.size();) AppendCodePoint(mapped, map(NextCodePoint(text, at)));
  text.swap(mapped);
}

// Where that many characters end.
size_t EndOf(std::string_view text, int64_t characters) {
  size_t at = 0;
  for (; at < text.size() && characters > 0; --characters) NextCodePoint(text, at);
  return at;
}

void DropPossessive(std::string& token) {
  for (const std::string_view ending : {"'s", "’s", "＇s", "'S", "’S", "＇S"}) {
    if (token.ends_with(ending)) return token.resize(token.size() - ending.size());
  }
}

void Reverse(std::string& token) {
  std::string reversed(token.size(), ' ');
  for (size_t begin = 0, end = 0; begin < token.size(); begin = end) {
    NextCodePoint(token, end);
    reversed.replace(token.size() - end, end - begin, token, begin, end - begin);
  }
  token.swap(reversed);
}

absl::StatusOr<TokenFilter> MakeStemmer(const PartSettings& settings) {
  RETURN_IF_ERROR(settings.Expect({"language", "name"}));
  ASSIGN_OR_RETURN(
      const std::string_view given,
      ReadText(settings["language"].is_null() ? settings["name"] : settings["language"],
               "english"));
  std::string language = absl::AsciiStrToLower(ToAbsl(given));
  if (language == "possessive_english") return TokenFilter{DropPossessive};
  if (language == "english" && settings.type() == "stemmer") language = "porter";
  TokenFilter stemmer = LuceneStemmer(language == "porter2" ? "english" : language);
  if (!stemmer.apply) return BadArgument("the stemmer {} is not supported", Quoted(given));
  return stemmer;
}

absl::StatusOr<TokenFilter> MakeLengthFilter(const PartSettings& settings) {
  if (settings.type() == "truncate") {
    RETURN_IF_ERROR(settings.Expect({"length"}));
    ASSIGN_OR_RETURN(const int64_t length, ReadInteger(settings["length"], 10, 1, INT32_MAX));
    return TokenFilter{[length](std::string& token) { token.resize(EndOf(token, length)); }};
  }
  RETURN_IF_ERROR(settings.Expect({"min", "max"}));
  ASSIGN_OR_RETURN(const int64_t least, ReadInteger(settings["min"], 0, 0, INT32_MAX));
  ASSIGN_OR_RETURN(const int64_t most, ReadInteger(settings["max"], INT32_MAX, 0, INT32_MAX));
  return TokenFilter{[=](std::string& token) {
    if ((least > 0 && EndOf(token, least - 1) == token.size()) || EndOf(token, most) < token.size())
      token = kRemovedWord;
  }};
}

}  // namespace

void LowerCase(std::string& text) { MapCharacters(text, u_tolower); }

absl::StatusOr<TokenFilter> MakeStopFilter(const Json& words) {
  ASSIGN_OR_RETURN(const std::vector<std::string> listed, ReadTexts(words));
  std::set<std::string> stop_words;
  for (const std::string& word : words.is_null() ? std::vector<std::string>{"_english_"} : listed) {
    if (word == "_english_") {
      stop_words.merge(LuceneStopWords());
    } else if (word.size() > 2 && word.starts_with('_') && word.ends_with('_') &&
               word != "_none_") {
      return BadArgument("the stop words {} are not supported; list them", Quoted(word));
    } else {
      stop_words.insert(word);
    }
  }
  return TokenFilter{[stop_words](std::string& token) {
    if (stop_words.contains(token)) token = kRemovedWord;
  }};
}

absl::StatusOr<TokenFilter> MakeFilter(const PartSettings& settings) {
  const std::string_view type = settings.type();
  if (type == "stemmer" || type == "snowball") return MakeStemmer(settings);
  if (type == "length" || type == "truncate") return MakeLengthFilter(settings);
  if (type == "stop") {
    RETURN_IF_ERROR(settings.Expect({"stopwords"}));
    return MakeStopFilter(settings["stopwords"]);
  }
  TokenFilter filter = LuceneFilter(type);
  if (type == "lowercase") filter = {LowerCase, true};
  if (type == "uppercase")
    filter = {[](std::string& token) { MapCharacters(token, u_toupper); }, true};
  if (type == "trim") filter = {[](std::string& token) { token = std::string(Trim(token)); }, true};
  if (type == "reverse") filter = {Reverse};
  if (type == "possessive_english") filter = {DropPossessive};
  if (!filter.apply) return BadArgument("the token filter {} is not supported", Quoted(type));
  RETURN_IF_ERROR(settings.Expect({}));
  return filter;
}

}  // namespace ordex
