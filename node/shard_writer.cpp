#include "node/shard_writer.h"

#include <algorithm>

#include "base/half_the_cores.h"
#include "base/log.h"
#include "cluster/migration_edits.h"
#include "cluster/rpc/wire_values.h"
#include "node/maintenance.h"
#include "node/write_group.h"

namespace ordex {
namespace {

// A group ends at this size, so that a huge request neither fills memory nor holds up the others.
constexpr size_t kMaxGroupBytes = size_t{8} << 20;

}  // namespace

Future<ShardWriter::Results> ShardWriter::Submit(const ShardTarget& target,
                                                 const WriteRequest& request, WriteTicket ticket) {
  const size_t bytes = request.size_in_bytes();
  const std::lock_guard lock(mutex_);
  if (queued_bytes_ >
      options_.max_queued_bytes / (target.tenant.priority == Priority::kLow ? 16 : 1)) {
    return Future<Results>::Ready(
        Error(Fault::kOverloaded, "shard {} has too many writes waiting", shard_.store->id()));
  }
  queued_bytes_ += bytes;
  Pending& pending = queue_.emplace_back(Pending{target, &request, std::move(ticket), bytes});
  if (!std::exchange(is_draining_, true)) Drain().Detach();
  return pending.promise.future();
}

Future<Done> ShardWriter::Drain() {
  for (bool has_more = true; has_more;) {
    co_await ResumeOn(threads_);
    std::unique_lock lock(mutex_);
    std::deque<Pending> waiting = std::exchange(queue_, {});
    const bool has_backlog = queued_bytes_ > kMaxGroupBytes;
    lock.unlock();
    if (has_backlog) TakeTurns(waiting);
    const absl::Status status = co_await CommitGroup(waiting);

    // Groups are filled from the front, so the finished requests are the first ones.
    const auto unfinished = std::ranges::find_if(waiting, [&status](const Pending& pending) {
      return status.ok() && pending.results.size() < pending.request->ops.size();
    });
    if (unfinished != waiting.end()) unfinished->committed = unfinished->results.size();
    lock.lock();
    for (auto at = waiting.begin(); at != unfinished; ++at) queued_bytes_ -= at->bytes;
    queue_.insert(queue_.begin(), std::make_move_iterator(unfinished),
                  std::make_move_iterator(waiting.end()));
    has_more = is_draining_ = !queue_.empty();
    lock.unlock();
    on_commit_();
    for (auto at = waiting.begin(); at != unfinished; ++at) at->promise.Set(Conclude(*at, status));
  }
  co_return Done{};
}

void ShardWriter::TakeTurns(std::deque<Pending>& waiting) {
  absl::flat_hash_map<uint32_t, size_t> bytes_by_tenant;
  for (Pending& pending : waiting)
    pending.turn = bytes_by_tenant[pending.target.tenant.id] += pending.bytes;
  std::ranges::stable_sort(waiting, {}, &Pending::turn);
}

ShardWriter::Results ShardWriter::Conclude(Pending& pending, const absl::Status& last_group) {
  if (last_group.ok()) return std::move(pending.results);
  const bool is_in_doubt = FaultOf(last_group) == Fault::kUnknownOutcome;
  if (pending.committed > 0 || (is_in_doubt && !pending.results.empty())) {
    return Error(Fault::kUnknownOutcome, "the write may or may not have been stored: {}",
                 MessageOf(last_group));
  }
  return is_in_doubt ? Reclassify(last_group, Fault::kNotReady) : last_group;
}

Future<absl::Status> ShardWriter::CommitGroup(std::deque<Pending>& waiting) {
  ShardStore& store = *shard_.store;
  const AsyncMutex::Guard turn = co_await shard_.turn.Lock();
  CO_RETURN_IF_ERROR(MakeRoom(store, options_));
  // Even "conflict" and "no change" are answers about the latest state, so they need the lease.
  const std::shared_ptr<Primary> primary = shard_.primary.Get();
  if (primary == nullptr || !primary->CanServe()) co_return NotServing(store.id());
  const bool is_for_move = waiting.front().request->policy.move_attempt != 0;
  if (is_for_move) shard_.last_move_write.Mark();
  const bool is_throttled = is_for_move && IsThrottlingMove(*maps_.Current());
  std::optional<HalfTheCores> confined(is_throttled);
  WriteGroup group(store, maps_, primary->term());
  std::vector<Receipt> receipts = Fill(group, waiting);

  if (group.record().has_changes()) {
    const std::shared_ptr<const LogRecord> record =
        group.record().Finish(group.record().last_change());
    std::optional<Future<bool>> opened = primary->Open(store.committed(), record);
    if (!opened) co_return NotServing(store.id());
    Future<bool> replicated = *std::move(opened);
    const absl::Status logged = store.log().Append(*record);
    shard_.uncommitted = logged.ok() ? record : nullptr;
    if (!logged.ok()) {
      Log(Severity::kError, "shard {} cannot write its log: {}", store.id(), MessageOf(logged));
      // Followers may have the record, so in this term no other may take its seq.
      if (!maps_.Current()->copies.empty()) primary->Stop();
      co_return Reclassify(logged, Fault::kUnknownOutcome);
    }
    confined.reset();  // The rest may run on another thread.
    const bool followers_have_it = co_await replicated;
    confined.emplace(is_throttled);
    if (!followers_have_it)
      co_return Error(Fault::kUnknownOutcome, "shard {} changed its primary", store.id());
    shard_.uncommitted.reset();
    primary->Close(record->end);
    group.Commit(*record);
    shard_.last_write.Mark();
  }
  for (Receipt& receipt : receipts) shard_.receipts.Add(std::move(receipt));
  co_return absl::OkStatus();
}

std::vector<Receipt> ShardWriter::Fill(WriteGroup& group, std::deque<Pending>& waiting) {
  std::vector<Receipt> receipts;
  for (Pending& pending : waiting) {
    const std::string& id = pending.ticket.request_id;
    const std::vector<WriteOp>& ops = pending.request->ops;
    const bool is_parcel = ops.front().kind == WriteOp::Kind::kStage;
    if (is_parcel && &pending != &waiting.front()) break;
    // Two attempts at one request: the second waits for the receipt of the first.
    if (!id.empty() && std::ranges::contains(receipts, id, &Receipt::request_id)) break;
    if (const absl::Status refusal = Admit(group, pending); !refusal.ok())
      pending.results.resize(ops.size(), {refusal});

    const size_t first = pending.results.size();
    pending.results.reserve(ops.size());
    while (pending.results.size() < ops.size() && group.record().size() < kMaxGroupBytes) {
      const size_t i = pending.results.size();
      pending.results.push_back(
          group.Add(ops[i], i + 1 < ops.size() && ops[i].IsForSameOrderAs(ops[i + 1])));
    }
    if (!id.empty() && pending.results.size() > first) {
      receipts.push_back({id, static_cast<uint32_t>(first),
                          EncodeResults(std::span(pending.results).subspan(first))});
      group.record().Add(receipts.back());
    }
    if (is_parcel || group.record().size() >= kMaxGroupBytes) break;
  }
  return receipts;
}

// Skips the ops that an earlier attempt applied. An error is for all the others.
absl::Status ShardWriter::Admit(WriteGroup& group, Pending& pending) {
  if (const WriteTicket& ticket = pending.ticket;
      !ticket.request_id.empty() && pending.committed == 0) {
    pending.results = shard_.receipts.Find(ticket.request_id);
    pending.committed = pending.results.size();
    if (ticket.in_doubt_since && !shard_.receipts.ReachBackTo(*ticket.in_doubt_since)) {
      return Error(Fault::kUnknownOutcome,
                   "the write may or may not have been stored: shard {} restarted during it",
                   shard_.store->id());
    }
  }
  return group.Select(pending.target, pending.request->policy);
}

}  // namespace ordex
