#pragma once

#include <deque>
#include <vector>

#include "proxy/index_view.h"
#include "proxy/services.h"

namespace ordex {

// What a front makes of a request.
struct OrderSearch {
  // `merchants` may narrow the search further than the key does. `sort` need not break all ties.
  // `limit` is worked out from the members below.
  SearchRequest request;
  uint32_t offset = 0;
  uint32_t size = 0;
  bool with_source = true;
  bool in_one_trip = false;         // Each shard sends its whole first page at once, needed or not.
  bool finishes_aggregates = true;  // False if they are to be added to those of other indexes.
  bool uses_cache = false;          // If it asks only for aggregations.
  std::vector<std::string> routing;  // In a plain index: search only the shards of these values.
};

struct OrderPage {
  uint64_t total = 0;
  float max_score = 0;
  std::vector<StoredOrder> orders;
  std::vector<SortValues> sort_values;  // Of each order.
  bool has_more = false;
  std::vector<Aggregate> aggregates;
  size_t shard_count = 0;
  ServedBy served_by = ServedBy::kScan;  // The dearest way of any shard.

  [[nodiscard]] size_t source_bytes() const;
};

// Appends the keys that make any sort total: the id and then the merchant, which in an order
// index go in the direction of the last key. No sort at all means newest first, or by id in a plain
// index.
void CompleteSort(const Schema& schema, std::vector<SortKey>& sort);

// The shards that can have its matches. Requires: it is confined.
[[nodiscard]] std::vector<ShardId> ShardsFor(const IndexView& index, const OrderSearch& search);

// Narrows `request.merchants` to the caller's, and to those that its query names.
[[nodiscard]] absl::Status Confine(const IndexView& index, SearchRequest& request);

// Confines the search to the caller's merchants, runs it on the shards that can hold their orders,
// and reads the orders of the page alone. It completes `search.request` on the way.
Future<absl::StatusOr<OrderPage>> SearchOrders(const Services& services, const IndexView& index,
                                               OrderSearch& search);

// Only asks the shards. Requires: it is confined.
Future<absl::StatusOr<std::vector<ShardHits>>> SearchShardsOf(const Services& services,
                                                              const IndexView& index,
                                                              const OrderSearch& search);

// What callers must have in common to share cached results.
[[nodiscard]] std::string CacheScopeOf(const Caller& caller);

// A reader of all the matches on each shard, as they are now. It ignores the sort and the page.
struct OrderScan {
  std::deque<std::unique_ptr<HitReader>> readers;
  std::map<ShardId, FeedPosition> positions;
};
Future<absl::StatusOr<OrderScan>> ScanOrders(const Services& services, const IndexView& index,
                                             OrderSearch& search);

// The next matches, from each shard in turn, so that none gives its snapshot up. None at the end.
Future<absl::StatusOr<std::vector<StoredOrder>>> ReadSome(OrderScan& scan, uint32_t count,
                                                          bool with_source);

}  // namespace ordex
