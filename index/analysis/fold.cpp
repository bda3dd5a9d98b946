#include "index/analysis/fold.h"

#include <absl/strings/ascii.h>
#include <unicode/normalizer2.h>
#include <unicode/unistr.h>

#include "base/status.h"
#include "base/utf8.h"

namespace ordex {
namespace {

bool NeedsOnlyAsciiCase(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    const int32_t c = NextCodePoint(text, at);
    if (c >= 128 && (c < 0x4E00 || c > 0x9FFF)) return false;
  }
  return true;
}

// The accents of Latin, Greek and Cyrillic, and the optional vowel points of Hebrew and Arabic.
bool IsAccent(char16_t c) {
  return (c >= 0x0300 && c <= 0x036F) || (c >= 0x0591 && c <= 0x05BD) ||
         (c >= 0x064B && c <= 0x0652);
}

// Letters whose accent is a stroke, which Unicode does not decompose.
char16_t WithoutStroke(char16_t c) {
  constexpr std::u16string_view kStroked = u"øłđħŧı";
  constexpr std::u16string_view kPlain = u"oldhti";
  const size_t at = kStroked.find(c);
  return at == std::u16string_view::npos ? c : kPlain[at];
}

}  // namespace

void AppendFolded(std::string_view text, std::string& out) {
  if (NeedsOnlyAsciiCase(text)) {
    const size_t begin = out.size();
    out += text;
    for (size_t at = begin; at < out.size(); ++at) out[at] = absl::ascii_tolower(out[at]);
    return;
  }
  UErrorCode error = U_ZERO_ERROR;
  const auto* decompose =
      icu::Normalizer2::getInstance(nullptr, "nfkc_cf", UNORM2_DECOMPOSE, error);
  const auto* compose = icu::Normalizer2::getNFCInstance(error);
  Require(U_SUCCESS(error) != 0, "ICU has its normalization data");
  const icu::UnicodeString decomposed = decompose->normalize(
      icu::UnicodeString::fromUTF8({text.data(), static_cast<int32_t>(text.size())}), error);
  icu::UnicodeString bare;
  for (int32_t at = 0; at < decomposed.length(); ++at) {
    if (!IsAccent(decomposed[at])) bare.append(WithoutStroke(decomposed[at]));
  }
  compose->normalize(bare, error).toUTF8String(out);
}

}  // namespace ordex
