#pragma once

#include <array>
#include <string>
#include <string_view>

namespace ordex {

// Each has its first inputs, and the ones that once failed, in seeds/NAME.txt.
inline constexpr std::array<std::string_view, 8> kFuzzTargets = {
    "dsl", "query_string", "list", "tokens", "dates", "sql", "writes", "rpc"};

// Gives `input` to that parser, for the most part through a real server and with a merchant's key.
// Returns what is wrong with the outcome, or nothing.
[[nodiscard]] std::string Fuzz(std::string_view target, std::string_view input);

}  // namespace ordex
