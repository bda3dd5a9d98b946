#pragma once

#include <span>
#include <string>
#include <utility>

#include "base/json_writer.h"
#include "proxy/order_search.h"

namespace ordex {

// One request for the order list, and what its reply needs to know of it.
struct OrderList {
  OrderSearch search;
  std::string sort;  // As the user writes it.
  JsonFilter fields;
};

// Orders whose creation time has not arrived yet. An export needs them, as the feed after it will
// not bring them.
enum class Undated : uint8_t { kLeftOut, kIncluded };

// Refuses a parameter that it does not know. A list parameter may come several times.
[[nodiscard]] absl::StatusOr<OrderList> ParseOrderList(
    const IndexView& index, std::span<const std::pair<std::string, std::string>> parameters,
    Undated undated = Undated::kLeftOut);

void WriteOrderList(const OrderList& list, const OrderPage& page, JsonWriter& out);

}  // namespace ordex
