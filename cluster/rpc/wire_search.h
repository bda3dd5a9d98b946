#pragma once

#include "cluster/rpc/wire_values.h"

// A search and its hits as messages. The target, the page and the reader are left to the caller.
namespace ordex {

void ToWire(const SearchRequest& request, wire::SearchRequest& out);
[[nodiscard]] absl::StatusOr<SearchRequest> FromWire(const wire::SearchRequest& in);

void ToWire(const ShardHits& hits, wire::SearchReply& out);
[[nodiscard]] ShardHits FromWire(const wire::SearchReply& in);

}  // namespace ordex
