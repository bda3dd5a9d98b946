#pragma once

#include "index/report/evaluator.h"
#include "index/schema/schema.h"
#include "index/segment/segment.h"

namespace ordex {

[[nodiscard]] SqlType SqlTypeOf(const Field& field);
// The field whose column has this one's values as they were written, but for those above its
// `ignore_above`. Null if only the source has them.
[[nodiscard]] const Field* ColumnFieldOf(const Field& field);

// Reads the fields of orders as data: from their columns where it can, and else from their sources.
// Texts hold until EndBatch().
class FieldReader {
 public:
  explicit FieldReader(const Schema& schema) : schema_(schema) {}

  // Fails if an order has several values there, unless `input` is of the type kJson.
  [[nodiscard]] absl::Status Read(const Expr& input, const Segment& segment, Selection rows,
                                  std::span<Datum> out);

  // The elements of the order's array. They hold until the next call of either.
  [[nodiscard]] std::vector<const Json*> ElementsOf(std::string_view path, const Segment& segment,
                                                    uint32_t row);
  // `path` is where the field is inside `json`.
  [[nodiscard]] absl::StatusOr<Datum> ValueIn(const Json& json, std::string_view path,
                                              const Expr& input);

  void EndBatch() {
    texts_.Clear();
    text_bytes_ = 0;
  }

 private:
  const Json& SourceOf(const Segment& segment, uint32_t row);
  absl::StatusOr<Datum> Keep(std::string_view text);
  void ReadTerms(const Column& column, std::span<Datum> values);

  const Schema& schema_;
  Arena texts_;
  size_t text_bytes_ = 0;  // Of those from sources.
  std::string source_;
  JsonDocument json_;
  std::vector<const Json*> found_;
};

}  // namespace ordex
