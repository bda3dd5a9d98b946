#pragma once

#include <string>

#include "base/json.h"
#include "index/schema/mapping.h"

// Protects an order's personal fields from the writes of a key that cannot see them.
namespace ordex {

[[nodiscard]] bool HasPersonalField(const Json& order, const Mapping& mapping);

// Writes to `out` the new order with the old one's personal fields where it lacks them, and returns
// whether it lacked any. Fails if it changes a list whose elements have such fields, as nobody can
// tell which element each then belongs to.
[[nodiscard]] absl::StatusOr<bool> KeepPersonalFields(const Json& old_order, const Json& order,
                                                      const Mapping& mapping, std::string& out);

// What a row stores, with nothing in the place of each personal value. It is no longer JSON.
[[nodiscard]] std::string BlankPersonalValues(std::string_view stored, const Mapping& mapping);

}  // namespace ordex
