#pragma once

#include <memory>
#include <span>
#include <string>

#include "index/store/snapshot.h"

// A parcel is a segment that carries rows from one shard to another. Its rows keep their versions,
// have the seqs from 1, and are tagged with the number of a move.
namespace ordex {

class Schema;

// Copies columns and packed sources, and so parses, analyses and compresses nothing. Takes time in
// proportion to the rows, not to their segments. Requires: there is a row.
[[nodiscard]] std::string CutParcel(std::vector<RowRef> rows, int64_t move);

// The same, but indexes each source anew. Fails with kBadDocument, naming the order, if one does
// not fit the schema.
[[nodiscard]] absl::StatusOr<std::string> RebuildParcel(std::span<const RowRef> rows,
                                                        const Schema& schema, int64_t move);

// Gives the parcel's rows the seqs that follow `after_seq`, in that term, without rewriting it.
[[nodiscard]] std::shared_ptr<const Segment> OpenParcel(std::string_view parcel, int64_t after_seq,
                                                        int64_t term);

}  // namespace ordex
