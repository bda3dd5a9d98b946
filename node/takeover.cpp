#include "node/takeover.h"

#include "node/log_apply.h"

namespace ordex {

Future<absl::Status> TakeOver(Shard& shard, std::shared_ptr<Primary> primary, bool is_released,
                              const MapStore& maps) {
  const AsyncMutex::Guard turn = co_await shard.turn.Lock();
  if (shard.last_message.first > primary->term()) primary->Stop();
  shard.last_message = std::max(shard.last_message, {primary->term(), UINT64_MAX});
  const auto serve_from = is_released ? Primary::Clock::now() : shard.last_heard.when() + kGrant;

  std::optional<Future<bool>> opened = primary->Open(shard.store->committed(), shard.uncommitted);
  if (!opened) co_return absl::OkStatus();
  Future<bool> replicated = *std::move(opened);
  const bool followers_have_it = co_await replicated;
  if (!followers_have_it) co_return absl::OkStatus();
  if (const absl::Status status = CommitLastRecord(shard, *maps.Current()); !status.ok()) {
    primary->Stop();
    co_return status;
  }
  primary->Close(shard.store->committed());
  primary->ServeFrom(serve_from);
  co_return absl::OkStatus();
}

}  // namespace ordex
