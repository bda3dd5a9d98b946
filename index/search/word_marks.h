#pragma once

#include <string_view>
#include <vector>

#include "index/query/query.h"
#include "index/schema/field.h"

namespace ordex {

// The conditions on terms through which `query` can match a row: all but those that it negates.
[[nodiscard]] std::vector<Query> ConditionsOnTerms(const Query& query);

// The parts of `text`, a value of `field`, that meet one of those conditions: in order, and apart.
// With `of_any_field`, conditions on other fields count too.
[[nodiscard]] std::vector<std::string_view> MarkWords(const Field& field, std::string_view text,
                                                      const std::vector<Query>& conditions,
                                                      bool of_any_field);

}  // namespace ordex
