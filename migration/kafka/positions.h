#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace ordex {

// The offset of the next message, by topic and partition.
using Positions = std::map<std::pair<std::string, int32_t>, int64_t>;

}  // namespace ordex
