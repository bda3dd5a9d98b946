#pragma once

#include <cstdint>
#include <string>

#include "base/json.h"

namespace ordex {

// In every style two objects merge member by member, and old members keep their place and text.
enum class MergeStyle : uint8_t {
  kMergePatch,  // RFC 7396: a null removes a member, and anything but an object replaces it.
  kOverwrite,   // Elasticsearch's partial update: the same, but a null is stored.
  kFillGaps,    // The patch only supplies what is missing, null or empty, inside arrays too.
};

// Writes the merged document to `out`, and returns whether it differs from `base`.
// Takes time linear in the size of both.
bool MergeJson(const Json& base, const Json& patch, MergeStyle style, std::string& out);

}  // namespace ordex
