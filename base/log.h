#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string_view>

namespace ordex {

enum class Severity : uint8_t { kInfo, kWarning, kError };

// Writes one line to standard error. Control characters are escaped, so text that came from a
// user cannot forge a line.
void LogLine(Severity severity, std::string_view message);

template <typename... Args>
void Log(Severity severity, fmt::format_string<Args...> format, Args&&... args) {
  LogLine(severity, fmt::vformat(format, fmt::make_format_args(args...)));
}

}  // namespace ordex
