#pragma once

#include <optional>

#include "cluster/write_request.h"

namespace ordex {

// What a write finds: an order, or the tombstone of one.
struct Existing {
  Stamp stamp;
  bool deleted = false;
};

// The version that the write would give the order, or why it must not be applied. Versions go on
// counting through a deletion, so an old ETag never fits an order that was created again.
// `is_order` is false in a plain index.
[[nodiscard]] absl::StatusOr<int64_t> NextVersion(const WriteOp& op,
                                                  std::optional<Existing> existing, bool is_order);

}  // namespace ordex
