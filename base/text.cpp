#include "base/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>
#include <unicode/uchar.h>

#include "base/utf8.h"

namespace ordex {

bool IsUtf8(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    if (NextCodePoint(text, at) < 0) return false;
  }
  return true;
}

bool EqualsIgnoringCase(std::string_view a, std::string_view b) {
  return a.size() == b.size() && absl::EqualsIgnoreCase(ToAbsl(a), ToAbsl(b));
}

std::string_view Trim(std::string_view text) {
  const absl::string_view trimmed = absl::StripAsciiWhitespace(ToAbsl(text));
  return {trimmed.data(), trimmed.size()};
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = text.find(separator); end != std::string_view::npos;
       end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::string Quoted(std::string_view text) {
  constexpr size_t kMaxBytes = 80;
  size_t end = 0;
  while (end < text.size() && end < kMaxBytes) NextCodePoint(text, end);
  return fmt::format("\"{}{}\"", Printable(text.substr(0, end)), end < text.size() ? "..." : "");
}

std::string Printable(std::string_view text) {
  std::string out;
  for (size_t at = 0; at < text.size();) {
    const size_t begin = at;
    const int32_t c = NextCodePoint(text, at);
    const bool plain = c >= 0 && u_charType(c) != U_CONTROL_CHAR;
    for (const char byte : text.substr(begin, at - begin)) {
      out += plain ? std::string(1, byte) : fmt::format("\\x{:02x}", static_cast<uint8_t>(byte));
    }
  }
  return out;
}

}  // namespace ordex
