#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/files.h"
#include "cluster/cluster_map.h"

// What a node says of itself, or of its copy of a shard.
namespace ordex {

struct DescribeRequest {
  std::string node;  // Asks the copy on this node, whatever its role, in place of the primary.
  bool with_digest = false;
  bool verifies = false;  // Reads every file, and fails with kDamaged if a checksum is wrong.
};

// Sums up the rows whose ids hash to one of kDigestParts parts.
struct DigestPart {
  uint64_t sum = 0;
  int64_t last_seq = 0;
};
inline constexpr size_t kDigestParts = 1024;

struct ShardFacts {
  // In the target's index, or in all if it names none.
  uint64_t orders = 0;
  uint64_t dead_rows = 0;
  uint64_t bytes = 0;
  uint64_t segments = 0;
  int64_t seq = 0;
  int64_t purged_seq = 0;  // No file has anything that was replaced up to here.
  std::string purge_problem;
  ByName<uint64_t> large_merchants;  // The orders of those that may have a large share of them.
  // Of every row, with at least the writes up to `seq`. Empty unless it was asked for.
  std::vector<DigestPart> digest;
  // Of files, since the process started.
  uint64_t merges = 0;
  uint64_t merged_bytes = 0;
  DiskSpace disk;  // Only for shard 0, the node itself.
};

// Whether two copies, both with digests, disagree on writes that both have. They may be taking
// writes: a part in which one is ahead is passed over.
[[nodiscard]] inline bool CopiesDiffer(const ShardFacts& a, const ShardFacts& b) {
  const int64_t common_seq = std::min(a.seq, b.seq);
  return !std::ranges::equal(a.digest, b.digest, [common_seq](DigestPart x, DigestPart y) {
    return x.sum == y.sum || std::max(x.last_seq, y.last_seq) > common_seq;
  });
}

}  // namespace ordex
