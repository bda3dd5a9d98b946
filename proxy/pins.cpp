#include "proxy/pins.h"

#include <algorithm>

#include "base/crypto.h"
#include "base/gather.h"
#include "base/hash.h"
#include "base/timestamp.h"

namespace ordex {
namespace {

using Action = PinRequest::Action;
using Pins = absl::StatusOr<std::vector<Pin>>;

std::string OwnerOf(const Caller& caller) { return caller.is_admin() ? "" : caller.key()->id; }

PinRequest RequestFor(const Call& call, Action action, bool is_scroll) {
  return {action, {.owner = OwnerOf(call.caller), .is_scroll = is_scroll}};
}

// All the pins with which they answer.
Future<Pins> Ask(const Call& call, std::span<const ShardId> shards, const PinRequest& request) {
  std::vector<Future<Pins>> calls;
  for (const ShardId shard : shards)
    calls.push_back(call.services.shards.HandlePin(
        {shard, 0, call.map.version, call.caller.abandoned, call.caller.tenant}, request));
  auto gathered = Gather(std::move(calls));
  CO_ASSIGN_OR_RETURN(std::vector<std::vector<Pin>> answers, co_await gathered);
  std::vector<Pin> pins;
  for (std::vector<Pin>& answer : answers) std::ranges::move(answer, std::back_inserter(pins));
  co_return pins;
}

// Asks the pin's first shard, which knows the others, and then those.
Future<absl::StatusOr<Pin>> AskEveryShard(const Call& call, std::string_view token,
                                          PinRequest request) {
  const std::string text = DecodeBase64Url(token).value_or("");
  const std::vector<std::string_view> parts = Split(text, '.');
  const ShardId first = ParseNumber<ShardId>(parts.front()).value_or(0);
  request.pin.id = ParseNumber<PinId>(parts.back()).value_or(0);
  if (parts.size() != 2 || first == 0 || request.pin.id == 0)
    co_return BadArgument("{} is not the id of a scroll or a point in time", Quoted(token));
  if (first >= call.map.next_shard_id) co_return PinIsGone();
  CO_ASSIGN_OR_RETURN(std::vector<Pin> pins, co_await Ask(call, std::span(&first, 1), request));
  const Pins others = co_await Ask(call, std::span(pins[0].shards).subspan(1), request);
  // What cannot be closed now will expire.
  if (request.action != Action::kClose) CO_RETURN_IF_ERROR(others.status());
  co_return std::move(pins[0]);
}

}  // namespace

std::string TokenOf(const Pin& pin) {
  return EncodeBase64Url(fmt::format("{}.{}", pin.shards[0], pin.id));
}

Future<absl::StatusOr<Pin>> OpenPin(const Call& call, std::span<const IndexView> indexes, Pin pin) {
  pin.id = StableHash(RandomHex(sizeof(PinId))) | 1;
  pin.owner = OwnerOf(call.caller);
  pin.opened_at = NowMillis();
  std::ranges::sort(pin.shards);
  pin.shards.erase(std::unique(pin.shards.begin(), pin.shards.end()), pin.shards.end());
  if (pin.shards.empty()) pin.shards.push_back(call.map.hot_slots[0]);  // To keep the note.
  for (const IndexView& index : indexes) pin.indexes.push_back(index.entry().id);
  PinRequest request{Action::kOpen, pin, call.caller.merchants()};
  const Pins opened = co_await Ask(call, pin.shards, request);
  if (opened.ok()) co_return pin;
  request.action = Action::kClose;
  (co_await Ask(call, pin.shards, request)).IgnoreError();
  co_return opened.status();
}

Future<absl::StatusOr<Pin>> ResumePin(const Call& call, std::string_view token, bool is_scroll,
                                      int64_t keep_alive_millis) {
  PinRequest request = RequestFor(call, Action::kTouch, is_scroll);
  request.pin.keep_alive_millis = keep_alive_millis;
  return AskEveryShard(call, token, std::move(request));
}

absl::StatusOr<std::vector<IndexView>> IndexesOf(const Call& call, const Pin& pin) {
  std::vector<IndexView> indexes;
  for (const IndexId id : pin.indexes) {
    if (id >= call.map.next_index_id) return StalePlan();
    const auto named =
        std::ranges::find(call.map.indexes, id, [](const auto& entry) { return entry.second.id; });
    if (named == call.map.indexes.end())
      return Error(Fault::kNoContext,
                   "an index of the scroll or point in time has been deleted or rebuilt");
    ASSIGN_OR_RETURN(const IndexView index, IndexView::Open(call.map, named->first, call.caller));
    indexes.emplace_back(index).ReadFrom(pin);
  }
  return indexes;
}

Future<absl::Status> MoveCursor(const Call& call, const Pin& pin, std::string cursor) {
  PinRequest request = RequestFor(call, Action::kMoveCursor, pin.is_scroll);
  request.pin.id = pin.id;
  request.pin.cursor = std::move(cursor);
  request.old_cursor = pin.cursor;
  const Pins moved = co_await Ask(call, std::span(pin.shards).first(1), request);
  co_return moved.status();
}

Future<absl::StatusOr<bool>> ClosePin(const Call& call, std::string_view token, bool is_scroll) {
  auto closing = AskEveryShard(call, token, RequestFor(call, Action::kClose, is_scroll));
  const absl::StatusOr<Pin> closed = co_await closing;
  if (closed.ok() || FaultOf(closed.status()) == Fault::kNoContext) co_return closed.ok();
  co_return closed.status();
}

Future<Pins> ListPins(const Call& call, bool is_scroll) {
  std::vector<ShardId> shards;
  for (ShardId shard = 1; shard < call.map.next_shard_id; ++shard) {
    if (!call.services.is_cluster || call.map.CopiesOf(shard).term != 0) shards.push_back(shard);
  }
  const PinRequest request = RequestFor(call, Action::kList, is_scroll);
  CO_ASSIGN_OR_RETURN(std::vector<Pin> pins, co_await Ask(call, shards, request));
  std::ranges::sort(pins, {}, &Pin::opened_at);
  co_return pins;
}

}  // namespace ordex
