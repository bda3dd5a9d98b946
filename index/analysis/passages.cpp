#include "index/analysis/passages.h"

#include <unicode/ubrk.h>
#include <unicode/utext.h>

#include <algorithm>

#include "base/status.h"
#include "base/text.h"

namespace ordex {
namespace {

// ICU's boundaries of one kind in a text, by byte. The text's ends are boundaries too.
class Boundaries {
 public:
  Boundaries(UBreakIteratorType kind, std::string_view text)
      : size_(static_cast<int32_t>(text.size())) {
    UErrorCode error = U_ZERO_ERROR;
    breaks_.adoptInstead(ubrk_open(kind, "", nullptr, 0, &error));
    const icu::LocalUTextPointer view(utext_openUTF8(nullptr, text.data(), size_, &error));
    ubrk_setUText(breaks_.getAlias(), view.getAlias(), &error);
    Require(U_SUCCESS(error) != 0, "ICU has its rules for boundaries");
  }

  [[nodiscard]] int32_t After(int32_t at) const {
    return at >= size_ ? size_ : ubrk_following(breaks_.getAlias(), at);
  }
  [[nodiscard]] int32_t AtOrBefore(int32_t at) const {
    return std::max(ubrk_preceding(breaks_.getAlias(), After(at)), 0);
  }

 private:
  int32_t size_;
  icu::LocalUBreakIteratorPointer breaks_;
};

// Where the text is `count` characters further on, or back.
int32_t Move(std::string_view text, int32_t at, int count) {
  const int step = count < 0 ? -1 : 1;
  for (; count != 0 && at + step >= 0 && at + step <= std::ssize(text); count -= step) {
    at += step;
    while (at > 0 && at < std::ssize(text) && U8_IS_TRAIL(text[at])) at += step;
  }
  return at;
}

}  // namespace

std::vector<Passage> FindPassages(std::string_view text, std::span<const std::string_view> marks,
                                  int size) {
  std::vector<Passage> passages;
  if (marks.empty()) return passages;
  const Boundaries sentences(UBRK_SENTENCE, text);
  const Boundaries words(UBRK_WORD, text);
  const auto offset_of = [text](const char* at) { return static_cast<int32_t>(at - text.data()); };
  int32_t end = 0;
  while (!marks.empty()) {
    const int32_t mark = offset_of(marks[0].begin());
    int32_t begin = std::max(end, sentences.AtOrBefore(mark));
    end = sentences.After(mark);
    const int32_t limit = Move(text, begin, size);
    while (end < limit && sentences.After(end) <= limit) end = sentences.After(end);
    if (size > 0 && end > limit) {
      begin = std::max(begin, words.AtOrBefore(Move(text, mark, -size)));
      end = std::min(end, words.After(std::max(Move(text, begin, size), mark + 1)));
    }
    size_t count = 0;
    for (; count < marks.size() && offset_of(marks[count].begin()) < end; ++count)
      end = std::max(end, offset_of(marks[count].end()));
    const std::string_view trimmed = Trim(text.substr(begin, end - begin));
    // A keyword is marked with its spaces.
    passages.push_back(
        {{std::min(trimmed.empty() ? text.end() : trimmed.begin(), marks[0].begin()),
          std::max(trimmed.empty() ? text.begin() : trimmed.end(), marks[count - 1].end())},
         marks.first(count)});
    marks = marks.subspan(count);
  }
  return passages;
}

std::string_view BeginningOf(std::string_view text, int size) {
  return Trim(text.substr(0, Boundaries(UBRK_WORD, text).After(Move(text, 0, size))));
}

}  // namespace ordex
