#pragma once

#include <string_view>
#include <vector>

#include "proxy/elastic/write_actions.h"
#include "proxy/order_writes.h"

namespace ordex {

// A _bulk request, sorted by index. It points into the body.
struct Bulk {
  struct Item {
    std::string_view action;
    size_t line = 0;     // Of its source, or of the action if that is where the fault is.
    uint32_t group = 0;  // Its index, as a position in `groups`.
    uint32_t op = 0;     // Its position in that group, unless it was refused.
    absl::Status refusal;
    std::string id;  // Only if it was refused.
    ReturnedSource returned;
  };

  std::vector<OrderWrites> groups;
  std::vector<Item> items;
};

// An action that is wrong is refused alone. The whole request is refused only where a line cannot
// be told to be an action, since then nobody knows which of the following lines are sources.
[[nodiscard]] absl::StatusOr<Bulk> ParseBulk(const Call& call);

}  // namespace ordex
