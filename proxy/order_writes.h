#pragma once

#include <map>
#include <string>
#include <vector>

#include "proxy/services.h"
#include "proxy/write_addressing.h"

namespace ordex {

struct OrderWrites {
  std::string index;  // Afterwards the index itself, if this is an alias.
  Addressing addressing = Addressing::kById;
  bool whole_orders =
      false;  // See WritePolicy. An index that this creates gets the standard fields.
  std::vector<WriteOp> ops;  // Afterwards they have the merchants and ids that were found for them.
  std::map<ShardId, int64_t> load_start;  // For kLoad: the seq of each shard when the load began.
  std::optional<WritePolicy> policy;      // In place of the caller's.
};

// Sends each write to its home shard, all shards at once, and keeps the order of the writes to
// any one order. Creates a missing index if the caller may: any key `orders`, and the admin any.
// Returns a result for each op, or fails as a whole having written nothing.
Future<absl::StatusOr<std::vector<WriteResult>>> WriteOrders(const Services& services,
                                                             const Caller& caller,
                                                             OrderWrites& writes);

// The same for a single op, whose failure becomes that of the call.
Future<absl::StatusOr<WriteResult>> WriteOneOrder(const Services& services, const Caller& caller,
                                                  OrderWrites& writes);

}  // namespace ordex
