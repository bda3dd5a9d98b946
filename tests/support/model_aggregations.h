#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tests/support/model.h"

namespace ordex::model {

// An aggregation in the DSL, and a check of a server's result against the orders that it covers.
struct Summary {
  std::string json;
  std::function<void(const std::vector<const Order*>&, const Json& result)> check;
};

[[nodiscard]] Summary RandomSummary(const Model& model, int depth = 0);

}  // namespace ordex::model
