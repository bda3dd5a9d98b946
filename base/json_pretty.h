#pragma once

#include <string>
#include <string_view>

namespace ordex {

// `json` with a member or element on each line. Values keep their exact text, which a library's
// parse-and-print would not do for numbers. Requires: valid JSON.
[[nodiscard]] std::string IndentJson(std::string_view json);

}  // namespace ordex
