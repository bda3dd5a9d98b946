#include "proxy/monitor/checker.h"

#include <ranges>

namespace ordex {
namespace {

std::vector<ShardId> AllShards(const Services& services) {
  return std::ranges::to<std::vector>(
      std::views::iota(ShardId{1}, services.maps.Current()->next_shard_id));
}

}  // namespace

Future<Checker::Results> Checker::Check(const Services& services, std::vector<ShardId> to_probe,
                                        std::vector<ShardId> to_verify) {
  Results results;
  {
    const AsyncMutex::Guard turn = co_await probing_.Lock();
    std::vector<Future<absl::Status>> probes;
    probes.reserve(to_probe.size());
    for (const ShardId shard : to_probe) probes.push_back(ProbeShard(services, shard, probe_id_));
    for (size_t i = 0; i < probes.size(); ++i) results[to_probe[i]].probe = co_await probes[i];
    const std::lock_guard lock(mutex_);
    for (const auto& [shard, result] : results) latest_[shard].probe = result.probe;
  }
  for (const ShardId shard : to_verify) {
    if (is_stopping_) break;
    const ShardCheck verified = co_await VerifyShard(services, shard);
    const std::lock_guard lock(mutex_);
    for (ShardCheck* check : {&results[shard], &latest_[shard]})
      *check = {check->probe, verified.checksums, verified.copies};
  }
  co_return results;
}

Future<Checker::Results> Checker::CheckAll(const Services& services, bool verifies) {
  const std::vector<ShardId> shards = AllShards(services);
  return Check(services, shards, verifies ? shards : std::vector<ShardId>());
}

void Checker::RunDue(const Services& services) {
  const auto take_if_due = [now = Clock::now()](Clock::time_point& last, int64_t every_millis) {
    const bool is_due = every_millis != 0 && now - last >= std::chrono::milliseconds(every_millis);
    if (is_due) last = now;
    return is_due;
  };
  const bool probes_all = take_if_due(probed_at_, options_.probe_every_millis);
  const bool verifies_all = take_if_due(verified_at_, options_.verify_every_millis);
  Results known = latest();
  std::vector<ShardId> to_probe;
  std::vector<ShardId> to_verify;
  for (const ShardId shard : AllShards(services)) {
    const ShardCheck& last = known[shard];
    if (probes_all || (last.probe && !last.probe->ok())) to_probe.push_back(shard);
    if (verifies_all || (probes_all && !last.DamageGiven({}).ok())) to_verify.push_back(shard);
  }
  Check(services, std::move(to_probe), std::move(to_verify)).Get();
}

Checker::Results Checker::latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

}  // namespace ordex
