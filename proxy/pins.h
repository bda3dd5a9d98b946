#pragma once

#include <span>
#include <string>
#include <vector>

#include "proxy/index_view.h"
#include "proxy/route.h"

// A proxy's side of the pins behind scrolls and points in time. Each belongs to the key that
// opened it. Users know a pin by its token.
namespace ordex {

[[nodiscard]] std::string TokenOf(const Pin& pin);

// `pin` comes with its kind, its keep-alive, its shards in any order, and its note.
Future<absl::StatusOr<Pin>> OpenPin(const Call& call, std::span<const IndexView> indexes, Pin pin);

// Also keeps it alive, for the longest time that has been asked for it.
Future<absl::StatusOr<Pin>> ResumePin(const Call& call, std::string_view token, bool is_scroll,
                                      int64_t keep_alive_millis);
// Its indexes, reading from it.
[[nodiscard]] absl::StatusOr<std::vector<IndexView>> IndexesOf(const Call& call, const Pin& pin);

// Fails with kStaleMap if another request has moved it since `pin` was read.
Future<absl::Status> MoveCursor(const Call& call, const Pin& pin, std::string cursor);

// Returns whether there was such a pin.
Future<absl::StatusOr<bool>> ClosePin(const Call& call, std::string_view token, bool is_scroll);
// Oldest first.
Future<absl::StatusOr<std::vector<Pin>>> ListPins(const Call& call, bool is_scroll);

}  // namespace ordex
