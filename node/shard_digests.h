#pragma once

#include "cluster/shard_facts.h"
#include "index/store/snapshot.h"

// Sums up a snapshot, for comparing copies and for the status.
namespace ordex {

// Of the row's key, version, presence and source. `source` is a buffer.
[[nodiscard]] uint64_t DigestOfRow(RowRef row, std::string& source);
// Adds the same for any two copies that have the same rows, however they are laid out.
void AddToDigest(IndexId index, const Snapshot& snapshot, std::vector<DigestPart>& digest);

// Adds the orders of each merchant that has more than a sixteenth of some segment.
void CountLargeMerchants(const Snapshot& snapshot, ByName<uint64_t>& counts);

}  // namespace ordex
