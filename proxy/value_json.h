#pragma once

#include "base/json_writer.h"
#include "index/schema/mapping.h"

namespace ordex {

// Writes a column's value as users know it: a float as a float, and a date as milliseconds.
inline void WriteValue(const Value& value, FieldType type, JsonWriter& out) {
  if (const auto* term = std::get_if<std::string>(&value)) {
    out.String(*term);
  } else if (const auto* number = std::get_if<int64_t>(&value); number == nullptr) {
    out.Null();
  } else if (KindOf(type) == ValueKind::kFloat) {
    out.Double(FromSortableBits(*number));
  } else {
    out.Integer(*number);
  }
}

}  // namespace ordex
