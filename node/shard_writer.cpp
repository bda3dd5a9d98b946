#include "node/shard_writer.h"

#include "base/log.h"
#include "node/write_group.h"

namespace ordex {
namespace {

// A group ends at this size, so that a huge request neither fills memory nor holds up the others.
constexpr size_t kMaxGroupBytes = size_t{8} << 20;
// Every write looks its id up in each segment.
constexpr size_t kMaxSegments = 200;

size_t SizeOf(const WriteRequest& request) {
  size_t bytes = 0;
  for (const WriteOp& op : request.ops) bytes += sizeof(op) + op.body.size() + op.upsert.size();
  return bytes;
}

}  // namespace

Future<ShardWriter::Results> ShardWriter::Submit(IndexId index, const WriteRequest& request) {
  const size_t bytes = SizeOf(request);
  const std::lock_guard lock(mutex_);
  if (queued_bytes_ > options_.max_queued_bytes) {
    return Future<Results>::Ready(
        Error(Fault::kOverloaded, "shard {} has too many writes waiting", store_.id()));
  }
  queued_bytes_ += bytes;
  Pending& pending = queue_.emplace_back(Pending{index, &request, bytes});
  if (!std::exchange(running_, true)) threads_.Post([this] { RunGroup(); });
  return pending.promise.future();
}

void ShardWriter::RunGroup() {
  std::unique_lock lock(mutex_);
  std::deque<Pending> waiting = std::exchange(queue_, {});
  lock.unlock();

  const absl::Status status = Commit(waiting);
  std::vector<Pending> finished;
  lock.lock();
  for (Pending& pending : waiting) {
    const size_t op_count = pending.request->ops.size();
    if (!status.ok()) {
      // What was decided in this group is in doubt. The rest was never tried.
      for (size_t i = pending.committed; i < pending.results.size(); ++i)
        pending.results[i] = {status};
      pending.results.resize(op_count, {Reclassify(status, Fault::kUnavailable)});
    }
    pending.committed = pending.results.size();
    if (pending.committed < op_count) continue;
    queued_bytes_ -= pending.bytes;
    finished.push_back(std::move(pending));
  }
  // Groups are filled from the front, so the finished requests are the first ones.
  const auto unfinished = waiting.begin() + static_cast<ptrdiff_t>(finished.size());
  queue_.insert(queue_.begin(), std::make_move_iterator(unfinished),
                std::make_move_iterator(waiting.end()));
  running_ = !queue_.empty();
  if (running_) threads_.Post([this] { RunGroup(); });
  lock.unlock();

  on_commit_();
  for (Pending& pending : finished) pending.promise.Set(std::move(pending.results));
}

// When the background falls behind, the writer does its work and so slows down.
absl::Status ShardWriter::MakeRoom() {
  for (const std::shared_ptr<Index>& index : store_.indexes()) {
    if (index->snapshot()->segments.size() > kMaxSegments) index->CompactTail(2);
  }
  if (store_.unflushed_bytes() < options_.flush_bytes * options_.stall_factor)
    return absl::OkStatus();
  return Reclassify(store_.Flush(), Fault::kUnavailable);
}

absl::Status ShardWriter::Commit(std::deque<Pending>& waiting) {
  RETURN_IF_ERROR(MakeRoom());
  WriteGroup group(store_, maps_, 1);
  const auto is_full = [&group] { return group.record().bytes().size() >= kMaxGroupBytes; };
  for (Pending& pending : waiting) {
    const std::vector<WriteOp>& ops = pending.request->ops;
    pending.results.reserve(ops.size());
    if (const absl::Status refusal = group.Select(pending.index, pending.request->policy);
        !refusal.ok()) {
      pending.results.resize(ops.size(), {refusal});
    }
    while (pending.results.size() < ops.size() && !is_full()) {
      pending.results.push_back(group.Add(ops[pending.results.size()]));
    }
    if (is_full()) break;
  }
  if (group.record().empty()) return absl::OkStatus();

  if (const absl::Status logged =
          store_.log().Append(group.record().first_seq(), group.record().bytes());
      !logged.ok()) {
    Log(Severity::kError, "shard {} cannot write its log: {}", store_.id(), MessageOf(logged));
    return Error(Fault::kUnknownOutcome, "the write may or may not have been stored: {}",
                 MessageOf(logged));
  }
  group.Commit();
  return absl::OkStatus();
}

}  // namespace ordex
