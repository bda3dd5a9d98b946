#pragma once

#include <string>

#include "tests/support/random.h"

namespace ordex {

// A SELECT on `orders`, `refunds` and `products`, whose rows have one order. The `plain` ones are
// like those that views are made for.
[[nodiscard]] std::string RandomSql(Random& random, bool is_plain);

// Near a change of the clocks in New York, Berlin or Lord Howe, in RFC 3339.
[[nodiscard]] std::string RandomInstant(Random& random);

}  // namespace ordex
