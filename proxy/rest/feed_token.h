#pragma once

#include <map>
#include <string>

#include "cluster/change_feed.h"
#include "proxy/index_view.h"

namespace ordex {

using Merchants = std::optional<std::vector<std::string>>;  // Sorted. Nothing means all.

// Where a reader of the change feed stands. It holds nothing of the server's, and so never expires.
struct FeedToken {
  std::map<ShardId, FeedPosition> positions;  // A shard that is missing is read from its start.
  uint32_t turn = 0;  // Which shard goes first, so that a busy one cannot starve the others.
};

// A token is tied to its merchants, its index and its installation, since it would silently skip
// changes anywhere else.
[[nodiscard]] std::string EncodeToken(const FeedToken& token, const IndexView& index,
                                      const Merchants& merchants);
[[nodiscard]] absl::StatusOr<FeedToken> DecodeToken(std::string_view text, const IndexView& index,
                                                    const Merchants& merchants);

}  // namespace ordex
