#pragma once

#include <vector>

#include "base/json_writer.h"
#include "index/search/aggregate.h"

namespace ordex {

// Writes a member for each aggregation into the object that is open. `results` are finished.
void WriteAggregations(const std::vector<Aggregation>& aggregations,
                       const std::vector<Aggregate>& results, JsonWriter& out);

}  // namespace ordex
