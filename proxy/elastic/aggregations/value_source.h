#pragma once

#include "base/json_writer.h"
#include "index/query/aggregation.h"
#include "proxy/elastic/scored_query.h"
#include "proxy/elastic/value_style.h"

namespace ordex {

// The field that an aggregation reads, and how its values are written in the request and the reply.
struct ValueSource {
  const Field* field = nullptr;  // Null if it is not mapped.
  FieldType type = FieldType::kKeyword;
  ValueStyle style;

  // From "field", "format" and "time_zone".
  [[nodiscard]] static absl::StatusOr<ValueSource> Find(const QueryScope& scope, const Json& json,
                                                        FieldType unmapped_as);
  // The same, and makes `aggregation` read that field, with "missing" for the rows without it.
  [[nodiscard]] static absl::StatusOr<ValueSource> Attach(const QueryScope& scope, const Json& json,
                                                          FieldType unmapped_as,
                                                          Aggregation& aggregation);

  [[nodiscard]] absl::Status ExpectNumbers(const Json& json) const;
  [[nodiscard]] absl::StatusOr<Value> Read(const Json& json) const;
  [[nodiscard]] std::string Print(const Value& value) const;
  // Dates and booleans are given both ways.
  [[nodiscard]] bool has_text_form() const {
    return type == FieldType::kDate || type == FieldType::kBoolean;
  }
  // The members "key" and "key_as_string".
  void WriteKey(const Value& key, JsonWriter& out) const;
};

}  // namespace ordex
