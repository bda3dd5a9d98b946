#pragma once

#include <unicode/utf8.h>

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

inline void AppendCodePoint(std::string& out, int32_t c) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, c);
  out.append(bytes.data(), size);
}

}  // namespace ordex
