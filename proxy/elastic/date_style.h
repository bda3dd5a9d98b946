#pragma once

#include "base/json_read.h"
#include "index/schema/field.h"

namespace ordex {

// How one part of a request writes dates, and wants them written.
struct DateStyle {
  DateFormat format;
  absl::TimeZone zone = absl::UTCTimeZone();

  [[nodiscard]] absl::StatusOr<int64_t> Read(std::string_view text) const {
    return format.Evaluate(text, zone);
  }
  [[nodiscard]] std::string Print(int64_t millis) const { return format.Print(millis, zone); }
};

// From "format" and "time_zone" among `options`, or else from the field, which may be null.
[[nodiscard]] inline absl::StatusOr<DateStyle> ReadDateStyle(const Json& options,
                                                             const Field* field) {
  DateStyle style;
  if (field != nullptr) style.format = field->date_format;
  if (const Json& format = options["format"]; !format.is_null()) {
    if (field != nullptr && field->type != FieldType::kDate)
      return BadArgument("[format] is supported on dates, and {} is not one", Quoted(field->path));
    ASSIGN_OR_RETURN(style.format, DateFormat::Compile(format.text));
  }
  if (const Json& zone = options["time_zone"]; !zone.is_null()) {
    ASSIGN_OR_RETURN(style.zone, ParseTimeZone(zone.text));
  }
  return style;
}

}  // namespace ordex
