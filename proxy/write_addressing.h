#pragma once

#include <span>
#include <vector>

#include "proxy/index_view.h"
#include "proxy/services.h"

// Finds out which order each write is for, when the request does not say.
namespace ordex {

enum class Addressing : uint8_t {
  // Elasticsearch's rules: a missing id is made up, and without routing an id must mean one order.
  kById,
  // An import's: the source names its merchant and id, and merchants may share an id.
  kBySource,
};

// Fills in each op's merchant and id, and checks that the caller may write there. For an op that
// cannot go on, it sets the entry of `results` and clears that of `is_pending`. After a failure
// it may be called again.
Future<absl::Status> AddressWrites(const Services& services, const IndexView& index,
                                   Addressing addressing, std::span<WriteOp> ops,
                                   std::span<WriteResult> results, std::vector<bool>& is_pending);

}  // namespace ordex
