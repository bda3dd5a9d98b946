#pragma once

#include <string>
#include <string_view>

#include "base/status.h"

namespace ordex {

// Unpacks gzip or zlib data. Fails with kTooLarge as soon as the result passes `max_bytes`.
[[nodiscard]] absl::StatusOr<std::string> Gunzip(std::string_view packed, size_t max_bytes);

}  // namespace ordex
