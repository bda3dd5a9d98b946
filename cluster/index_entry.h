#pragma once

#include <cstdint>
#include <memory>
#include <optional>

namespace ordex {

class Schema;

using ShardId = uint32_t;  // From 1.
using IndexId = uint64_t;  // Never reused, so an index created again under its name starts empty.

// Takes the probes of `ordex admin check`. It has no name, so no user can reach it, and no move
// takes it.
inline constexpr IndexId kProbeIndex = UINT32_MAX;

inline constexpr size_t kSlotCount = 1024;

struct IndexEntry {
  IndexId id = 0;
  IndexId first_id = 0;  // Stays the same when a reindex gives it a new id.
  std::shared_ptr<const Schema> schema;
  uint64_t mapped_at = 0;  // The version of the map that last changed its mapping.
  // Every order in the cold tier was created before this. Nothing until one is archived.
  std::optional<int64_t> archived_before;
};

}  // namespace ordex
