#pragma once

#include "proxy/order_search.h"

namespace ordex {

// Puts BM25's statistics into the search's scoring, by a search of its own. They are taken over the
// merchants that it is confined to: a score is the same on every shard, and tells a merchant
// nothing about the orders of another.
Future<absl::Status> WeighTerms(const Services& services, const IndexView& index,
                                OrderSearch& search);

}  // namespace ordex
