#pragma once

#include <string_view>
#include <vector>

#include "proxy/elastic/scored_query.h"

namespace ordex {

// A field, and where the source of an order or of a nested item has its values.
struct SourceField {
  const Field* field = nullptr;
  std::string_view path;  // A multi-field's is its parent's.

  // Those that `pattern` stands for, in the rows of `scope` or below them.
  [[nodiscard]] static absl::StatusOr<std::vector<SourceField>> Find(const QueryScope& scope,
                                                                     std::string_view pattern);

  // As they are written, with the field's null_value for a null.
  [[nodiscard]] std::vector<std::string_view> ValuesIn(const Json& source) const;
};

}  // namespace ordex
