#pragma once

#include <string>

#include "index/report/report.h"

namespace ordex {

// Much as SQL would write it. Fields and arithmetic on them can be parsed again.
[[nodiscard]] std::string Describe(const Expr& expr);
[[nodiscard]] std::string Describe(const Measure& measure);

}  // namespace ordex
