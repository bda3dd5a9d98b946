#include "node/shard_pins.h"

#include <algorithm>

namespace ordex {
namespace {

constexpr size_t kMaxPinsOfOwner = 500;  // As on Elasticsearch.
constexpr size_t kMaxNoteBytesOfOwner = size_t{64} << 20;

}  // namespace

absl::Status ShardPins::Open(Pin pin, ShardId shard,
                             std::vector<std::shared_ptr<const Snapshot>> snapshots) {
  const int64_t position = std::ranges::find(pin.shards, shard) - pin.shards.begin();
  if (position > 0) pin.note.clear();
  const std::lock_guard lock(mutex_);
  size_t count = 0;
  size_t bytes = pin.note.size();
  for (const auto& [id, entry] : entries_) {
    if (entry.pin.owner != pin.owner) continue;
    ++count;
    bytes += entry.pin.note.size();
  }
  if (count >= kMaxPinsOfOwner || bytes > kMaxNoteBytesOfOwner)
    return Error(
        Fault::kOverloaded,
        "a key may have {} scrolls and points in time open, with {} MiB of requests; close some",
        kMaxPinsOfOwner, kMaxNoteBytesOfOwner >> 20);
  const Clock::time_point expiry = Clock::now() + std::chrono::milliseconds(pin.keep_alive_millis);
  Entry& entry = entries_[pin.id];
  entry = {std::move(pin), position, std::move(snapshots), expiry};
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Pin>> ShardPins::Handle(const PinRequest& request) {
  using enum PinRequest::Action;
  const Pin& given = request.pin;
  const auto is_reached = [&given, now = Clock::now()](const Entry& entry) {
    return entry.expiry >= now && entry.pin.is_scroll == given.is_scroll &&
           (given.owner.empty() || given.owner == entry.pin.owner);
  };
  std::vector<Pin> pins;
  const std::lock_guard lock(mutex_);
  if (request.action == kList) {
    for (const auto& [id, entry] : entries_) {
      if (entry.position == 0 && is_reached(entry)) pins.emplace_back(entry.pin).note.clear();
    }
    return pins;
  }
  const auto found = entries_.find(given.id);
  if (found == entries_.end() || !is_reached(found->second)) return PinIsGone();
  Pin& pin = found->second.pin;
  if (request.action == kMoveCursor) {
    // It is there already if this call has been repeated.
    if (pin.cursor != request.old_cursor && pin.cursor != given.cursor)
      return Error(Fault::kStaleMap, "another request has moved the scroll on");
    pin.cursor = given.cursor;
  } else {
    pin.keep_alive_millis = std::max(pin.keep_alive_millis, given.keep_alive_millis);
    pins.push_back(pin);
  }
  found->second.expiry = Clock::now() + std::chrono::milliseconds(pin.keep_alive_millis);
  if (request.action == kClose) entries_.erase(found);
  return pins;
}

absl::StatusOr<ShardPins::View> ShardPins::Find(PinId id, IndexId index) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end()) return PinIsGone();
  const Entry& entry = found->second;
  const std::vector<IndexId>& indexes = entry.pin.indexes;
  const int64_t number = std::ranges::find(indexes, index) - indexes.begin();
  if (number == std::ssize(indexes)) return PinIsGone();
  // Places stay below 2^53, as JavaScript clients send them back.
  return View{entry.snapshots[number], ((entry.position * std::ssize(indexes)) + number) << 32};
}

void ShardPins::DropExpired() {
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_,
                [now = Clock::now()](const auto& entry) { return entry.second.expiry < now; });
}

void ShardPins::DropAll() {
  const std::lock_guard lock(mutex_);
  entries_.clear();
}

}  // namespace ordex
