#pragma once

#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace ordex {

// XXH3. Routing and stored files depend on its exact value.
[[nodiscard]] inline uint64_t StableHash(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace ordex
