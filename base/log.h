#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

// The log, on standard error. No line may have a key or a personal value, and the message of an
// error that is the user's may quote one.
namespace ordex {

enum class Severity : uint8_t { kDebug, kInfo, kWarning, kError };

// Names an HTTP request in its reply, and in the logs of the proxy and the nodes. 0 is none.
using RequestId = uint64_t;
[[nodiscard]] RequestId NewRequestId();
[[nodiscard]] std::string FormatRequestId(RequestId request);

// Call before any other thread logs. Until then lines are text, from kInfo up.
void SetLogStyle(Severity least, bool as_json);
[[nodiscard]] bool IsLogged(Severity severity);

// Control characters are escaped, so text that came from a user cannot forge a line.
void LogLine(Severity severity, std::string_view message, RequestId request = 0);

template <typename... Args>
void Log(Severity severity, fmt::format_string<Args...> format, Args&&... args) {
  LogLine(severity, fmt::vformat(format, fmt::make_format_args(args...)));
}

}  // namespace ordex
