#pragma once

#include <absl/container/flat_hash_map.h>

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ordex {

// Debian builds Abseil with a string_view of its own.
[[nodiscard]] inline absl::string_view ToAbsl(std::string_view text) {
  return {text.data(), text.size()};
}

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct StringHash {
  using is_transparent = void;  // NOLINT(readability-identifier-naming)
  size_t operator()(std::string_view text) const { return absl::Hash<std::string_view>()(text); }
};

// A hash map that owns its keys and is searched by std::string_view.
template <typename T>
using StringMap = absl::flat_hash_map<std::string, T, StringHash, std::equal_to<>>;

[[nodiscard]] constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] bool IsUtf8(std::string_view text);
[[nodiscard]] bool EqualsIgnoringCase(std::string_view a, std::string_view b);
[[nodiscard]] std::string_view Trim(std::string_view text);

// Keeps empty pieces, so "a,,b" has three and "" has one.
[[nodiscard]] std::vector<std::string_view> Split(std::string_view text, char separator);

// The whole of `text` as a number, or nothing.
template <typename Number>
[[nodiscard]] std::optional<Number> ParseNumber(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

// A user's text for an error message: in quotes, and cut to a readable length.
[[nodiscard]] std::string Quoted(std::string_view text);

// `text` with control characters and broken UTF-8 escaped, fit for a terminal or a log.
[[nodiscard]] std::string Printable(std::string_view text);

}  // namespace ordex
