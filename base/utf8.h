#pragma once

#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace ordex {

// Decodes the character at `at` and steps past it. Broken UTF-8 gives a negative number.
inline int32_t NextCodePoint(std::string_view text, size_t& at) {
  int32_t c = 0;
  U8_NEXT(text, at, text.size(), c);
  return c;
}

[[nodiscard]] inline size_t CountCodePoints(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return !U8_IS_TRAIL(byte); });
}

// Elasticsearch measures lengths and offsets in these.
[[nodiscard]] inline size_t CountUtf16Units(std::string_view text) {
  return CountCodePoints(text) +
         std::ranges::count_if(text, [](char byte) { return (byte & 0xF8) == 0xF0; });
}

inline void AppendCodePoint(std::string& out, int32_t c) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, c);
  out.append(bytes.data(), size);
}

}  // namespace ordex
