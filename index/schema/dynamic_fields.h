#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "index/schema/mapping.h"

namespace ordex {

// Appends the fields that Elasticsearch would guess for `value` at `path`: text with a keyword
// beside it, date, long, float, boolean or object. Nulls and empty arrays give none. A path may be
// proposed more than once; the first counts. Stops once there are more than a mapping can hold.
void ProposeFields(const std::string& path, const Json& value, std::vector<FieldSpec>& fields);

}  // namespace ordex
