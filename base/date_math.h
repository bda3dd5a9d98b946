#pragma once

#include <string_view>

#include "base/timestamp.h"

namespace ordex {

// Applies steps such as -1M+2d/d, by the calendar of `zone`. A rounding goes to the start of its
// unit, or with `round_up` to its last millisecond.
[[nodiscard]] absl::StatusOr<int64_t> ApplyDateMath(int64_t millis, std::string_view steps,
                                                    absl::TimeZone zone, bool round_up);

}  // namespace ordex
