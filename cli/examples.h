#pragma once

#include <string>
#include <string_view>

namespace ordex {

// For the help of a command such as "ordex admin key". Empty if it has none of its own.
[[nodiscard]] std::string ExamplesOf(std::string_view command);

}  // namespace ordex
