#pragma once

#include <optional>
#include <span>

#include "index/store/segment_file.h"
#include "index/store/snapshot.h"

// The two ways in which one snapshot follows from another. Writes and merges run side by side, so
// each must allow for what the other did meanwhile.
namespace ordex {

// Marks the rows dead. They may come from an older snapshot, whose segments have since merged.
void KillRows(std::span<const RowRef> rows, Snapshot& snapshot);

// Puts `merged` in the place of `inputs`, and kills in it the rows that died since `inputs` were
// taken. `merged` is nothing if all their rows were dead then.
void ReplaceSegments(std::span<const LiveSegment> inputs, std::optional<BuiltSegment> merged,
                     Snapshot& snapshot);

}  // namespace ordex
