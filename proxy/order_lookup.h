#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proxy/index_view.h"
#include "proxy/services.h"

namespace ordex {

// Every order and tombstone with one of `ids`, among the caller's merchants, in no special order.
// Asks all their shards. Requires: an order index.
Future<absl::StatusOr<std::vector<StoredOrder>>> FindByIds(const Services& services,
                                                           const IndexView& index,
                                                           std::vector<std::string> ids,
                                                           bool with_source);

// An order, or null if there is none, or why its shard did not say.
using Lookup = absl::StatusOr<std::shared_ptr<StoredOrder>>;

// One for each key, with one call to each shard, and then one to each cold shard that is needed. A
// key's merchant is its routing value in a plain index. Requires: the caller reaches them.
Future<absl::StatusOr<std::vector<Lookup>>> GetOrders(const Services& services,
                                                      const IndexView& index,
                                                      const std::vector<GetRequest::Key>& keys);

// The same in an order index where the merchants are not known. An id that several of the caller's
// merchants have is a conflict.
Future<absl::StatusOr<std::vector<Lookup>>> GetOrdersByIds(const Services& services,
                                                           const IndexView& index,
                                                           const std::vector<std::string>& ids);

[[nodiscard]] absl::Status NoSuchOrder(std::string_view merchant, std::string_view id);
[[nodiscard]] absl::Status AmbiguousId(std::string_view id);

}  // namespace ordex
