#pragma once

#include <string_view>

#include "index/analysis/analyzer.h"

namespace ordex {

// OpenSearch's `standard` tokenizer: words by the rules of UAX #29, without
// dictionaries. Each Han or Hiragana character and each emoji is a token, a run of Thai or a like
// script is one token, and a word is cut after 255 UTF-16 units.
//
// ICU supplies the character properties. Its own word iterator is no use here, because it joins
// Han and splits Thai by dictionary.
void TokenizeStandard(std::string_view text, bool lowers, TokenSink sink);

}  // namespace ordex
