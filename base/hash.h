#pragma once

#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace ordex {

// XXH3. Routing and stored files depend on its exact value.
[[nodiscard]] inline uint64_t StableHash(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

// For hashing several parts, each with the hash of those before it.
[[nodiscard]] inline uint64_t StableHash(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace ordex
