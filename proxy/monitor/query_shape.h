#pragma once

#include <string>
#include <string_view>

#include "base/url.h"

namespace ordex {

// What requests that differ only in their values share: the route, the names of the parameters, and
// the body's JSON or SQL with placeholders for its values. So it has no personal value. Cut to
// 1,000 bytes. Requires: the route has accepted the parameters.
[[nodiscard]] std::string ShapeOfRequest(std::string_view method, std::string_view pattern,
                                         const Target& target, std::string_view body);

// The same for a body alone.
[[nodiscard]] std::string ShapeOfBody(std::string_view body);

}  // namespace ordex
