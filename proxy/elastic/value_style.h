#pragma once

#include "base/json_read.h"
#include "base/number_format.h"
#include "index/schema/field.h"

namespace ordex {

// How one part of a request writes dates, and wants dates and numbers written.
struct ValueStyle {
  DateFormat format;
  absl::TimeZone zone = absl::UTCTimeZone();
  std::optional<NumberFormat> numbers;

  [[nodiscard]] absl::StatusOr<int64_t> Read(std::string_view text) const {
    return format.Evaluate(text, zone);
  }
  [[nodiscard]] std::string Print(int64_t millis) const { return format.Print(millis, zone); }
};

// From "format" and "time_zone" among `options`, or else from the field, which may be null.
[[nodiscard]] inline absl::StatusOr<ValueStyle> ReadValueStyle(const Json& options,
                                                               const Field* field) {
  ValueStyle style;
  if (field != nullptr) style.format = field->date_format;
  const Json& format = options["format"];
  if (!format.is_null() && (field == nullptr || field->type == FieldType::kDate)) {
    ASSIGN_OR_RETURN(style.format, DateFormat::Compile(format.text));
  } else if (!format.is_null()) {
    if (HasTerms(field->column.kind) || field->type == FieldType::kBoolean)
      return BadArgument("[format] is for dates and numbers, and {} is neither",
                         Quoted(field->path));
    ASSIGN_OR_RETURN(style.numbers, NumberFormat::Compile(format.text));
  }
  if (const Json& zone = options["time_zone"]; !zone.is_null()) {
    ASSIGN_OR_RETURN(style.zone, ParseTimeZone(zone.text));
  }
  return style;
}

}  // namespace ordex
