#pragma once

#include <functional>
#include <string>

#include "tests/support/model.h"

namespace ordex::model {

// A query in the DSL, and the same as a test on one order.
struct Condition {
  std::string json;
  std::function<bool(const Order&)> holds;
};

[[nodiscard]] Condition RandomCondition(const Model& model, int depth = 0);

}  // namespace ordex::model
