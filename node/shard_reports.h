#pragma once

#include "node/result_cache.h"
#include "node/shard_reads.h"
#include "node/shard_views.h"

namespace ordex {

struct ReportScope {
  ReadScope read;
  std::vector<ReadScope> sides;  // One for each of the request's.
  int64_t term = 0;
  // Both are null while a move hides rows, which come and go without a write.
  ResultCache* cache = nullptr;
  ShardViews* views = nullptr;
};

// Answers a search that has a report or may be cached: from the cache, or else from its view, or
// else by a scan.
Future<absl::StatusOr<ShardHits>> AnswerReport(ReportScope scope, const SearchRequest& request);

}  // namespace ordex
