#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace ordex {

struct Passage {
  std::string_view text;
  std::span<const std::string_view> marks;  // Those inside it.
};

// Cuts out of `text` the passages that hold `marks`, which are parts of it, in order and apart. A
// passage is as many whole sentences as fit in `size` characters, or that much of a longer one, to
// the end of a word. With a size of 0 it is one sentence.
[[nodiscard]] std::vector<Passage> FindPassages(std::string_view text,
                                                std::span<const std::string_view> marks, int size);

// The first `size` characters, to the end of a word.
[[nodiscard]] std::string_view BeginningOf(std::string_view text, int size);

}  // namespace ordex
