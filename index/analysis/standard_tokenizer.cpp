#include "index/analysis/standard_tokenizer.h"

#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <array>
#include <string>

#include "base/utf8.h"

namespace ordex {
namespace {

constexpr int kMaxTokenUnits = 255;
constexpr int32_t kZeroWidthJoiner = 0x200D;
constexpr int32_t kKeycap = 0x20E3;

// The first six are what words are made of.
enum class Class : uint8_t {
  kLetter,
  kHebrew,
  kDigit,
  kHangul,
  kKatakana,
  kConnector,  // _
  kMidLetter,  // :
  kMidDigit,   // , ;
  kMidEither,  // .
  kApostrophe,
  kQuote,
  kExtend,    // Accents and joiners, which cling to what precedes them.
  kAlone,     // Han, Hiragana.
  kUnspaced,  // Thai, Lao, Khmer, Myanmar.
  kEmoji,
  kFlagHalf,
  kOther,
};
using enum Class;

constexpr std::array<Class, 128> kAsciiClasses = [] {
  std::array<Class, 128> classes{};
  classes.fill(kOther);
  for (int c = 'a'; c <= 'z'; ++c) classes[c] = classes[c - 'a' + 'A'] = kLetter;
  for (int c = '0'; c <= '9'; ++c) classes[c] = kDigit;
  classes['_'] = kConnector;
  classes[':'] = kMidLetter;
  classes[','] = classes[';'] = kMidDigit;
  classes['.'] = kMidEither;
  classes['\''] = kApostrophe;
  classes['"'] = kQuote;
  return classes;
}();

constexpr bool IsCommonHan(int32_t c) { return c >= 0x4E00 && c <= 0x9FA5; }
constexpr bool IsLetter(Class kind) {
  return kind == kLetter || kind == kHebrew || kind == kHangul;
}

bool IsUnspaced(int32_t c) {
  return u_getIntPropertyValue(c, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT;
}

Class Classify(int32_t c) {
  if (c < 0) return kOther;
  if (c < 128) return kAsciiClasses[c];
  if (IsCommonHan(c)) return kAlone;
  UErrorCode error = U_ZERO_ERROR;
  const UScriptCode script = uscript_getScript(c, &error);
  switch (u_getIntPropertyValue(c, UCHAR_WORD_BREAK)) {
    case U_WB_ALETTER: return script == USCRIPT_HANGUL ? kHangul : kLetter;
    case U_WB_HEBREW_LETTER: return kHebrew;
    case U_WB_NUMERIC: return kDigit;
    case U_WB_KATAKANA: return kKatakana;
    case U_WB_EXTENDNUMLET: return kConnector;
    case U_WB_MIDLETTER: return kMidLetter;
    case U_WB_MIDNUM: return kMidDigit;
    case U_WB_MIDNUMLET: return kMidEither;
    case U_WB_REGIONAL_INDICATOR: return kFlagHalf;
    case U_WB_EXTEND:
    case U_WB_FORMAT:
    case U_WB_ZWJ: return kExtend;
    default: break;
  }
  if (script == USCRIPT_HAN || script == USCRIPT_HIRAGANA) return kAlone;
  if (IsUnspaced(c)) return kUnspaced;
  return u_hasBinaryProperty(c, UCHAR_EXTENDED_PICTOGRAPHIC) != 0 ? kEmoji : kOther;
}

// A character and the marks that cling to it.
struct Unit {
  Class kind = kOther;
  size_t end = 0;
  int32_t last = 0;
};

class WordSplitter {
 public:
  WordSplitter(std::string_view text, bool lowers, TokenSink sink)
      : text_(text), lowers_(lowers), sink_(sink) {}

  void Run() {
    for (size_t at = 0; at < text_.size();) {
      const size_t end = TokenEnd(at, UnitAt(at));
      at = end == at ? SkipEnd(at) : Emit(at, end);
    }
  }

 private:
  [[nodiscard]] bool IsAsciiAt(size_t at) const {
    return at >= text_.size() || static_cast<uint8_t>(text_[at]) < 128;
  }

  [[nodiscard]] Unit UnitAt(size_t at) const {
    if (at >= text_.size()) return {.end = at};
    Unit unit{.end = at};
    unit.last = NextCodePoint(text_, unit.end);
    unit.kind = Classify(unit.last);
    // A Thai vowel sign with nothing to cling to starts a token itself.
    if (unit.kind == kExtend && IsUnspaced(unit.last)) unit.kind = kUnspaced;
    while (!IsAsciiAt(unit.end) && unit.end - at < kMaxTokenUnits) {
      size_t next = unit.end;
      const int32_t c = NextCodePoint(text_, next);
      if (Classify(c) != kExtend) break;
      unit.end = next;
      unit.last = c;
    }
    return unit;
  }

  // Where the token that starts at `at` ends; `at` itself if none starts there.
  [[nodiscard]] size_t TokenEnd(size_t at, Unit unit) const {
    if (unit.kind <= kConnector) return WordEnd(at, unit);
    switch (unit.kind) {
      case kAlone: return unit.end;
      case kFlagHalf: return UnitAt(unit.end).kind == kFlagHalf ? UnitAt(unit.end).end : at;
      case kEmoji:
        while (unit.last == kZeroWidthJoiner && UnitAt(unit.end).kind == kEmoji && Fits(at, unit)) {
          unit = UnitAt(unit.end);
        }
        return unit.end;
      case kUnspaced:
        while (UnitAt(unit.end).kind == kUnspaced && Fits(at, unit)) unit = UnitAt(unit.end);
        return unit.end;
      default:
        return unit.last == kKeycap && (text_[at] == '#' || text_[at] == '*') ? unit.end : at;
    }
  }

  // Looking no further than a token can reach keeps a huge word linear.
  static bool Fits(size_t begin, Unit unit) {
    return unit.end - begin < size_t{3} * kMaxTokenUnits;
  }

  [[nodiscard]] size_t WordEnd(size_t begin, Unit unit) const {
    bool has_substance = unit.kind != kConnector;
    while (Fits(begin, unit)) {
      const Unit next = UnitAt(unit.end);
      if (next.kind == kOther) break;
      if (next.kind <= kConnector) {
        const bool connected = unit.kind == kConnector || next.kind == kConnector;
        if (!connected && (unit.kind == kKatakana) != (next.kind == kKatakana)) break;
        has_substance |= next.kind != kConnector;
        unit = next;
      } else if (const Unit after = UnitAt(next.end); Bridges(unit.kind, next.kind, after.kind)) {
        unit = after;
      } else {
        if (unit.kind == kHebrew && next.kind == kApostrophe) unit = next;
        break;
      }
    }
    return has_substance ? unit.end : begin;
  }

  // Whether punctuation stays inside a word, as in 3.14, o'clock and example.com.
  static bool Bridges(Class before, Class middle, Class after) {
    const bool either = middle == kMidEither || middle == kApostrophe;
    if (before == kDigit && after == kDigit) return either || middle == kMidDigit;
    if (before == kHebrew && after == kHebrew && middle == kQuote) return true;
    return IsLetter(before) && IsLetter(after) && (either || middle == kMidLetter);
  }

  // Past what starts no token: one character, or a run of connectors.
  [[nodiscard]] size_t SkipEnd(size_t at) const {
    const size_t begin = at;
    const bool is_connector = Classify(NextCodePoint(text_, at)) == kConnector;
    while (is_connector && at < text_.size() && text_[at] == '_' && at - begin < kMaxTokenUnits)
      ++at;
    return at;
  }

  // Returns where it stopped, which is before `end` if the token was too long.
  size_t Emit(size_t at, size_t end) {
    const size_t begin = at;
    token_.clear();
    for (int units = 0; at < end && units < kMaxTokenUnits; ++units) {
      const int32_t c = NextCodePoint(text_, at);
      if (c < 128) {
        token_ += static_cast<char>(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
        continue;
      }
      AppendCodePoint(token_, IsCommonHan(c) ? c : u_tolower(c));
      units += c > 0xFFFF ? 1 : 0;
    }
    const std::string_view origin = text_.substr(begin, at - begin);
    sink_(lowers_ ? token_ : origin, origin);
    return at;
  }

  std::string_view text_;
  bool lowers_;
  TokenSink sink_;
  std::string token_;
};

}  // namespace

void TokenizeStandard(std::string_view text, bool lowers, TokenSink sink) {
  WordSplitter(text, lowers, sink).Run();
}

}  // namespace ordex
