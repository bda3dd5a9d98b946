#include "index/store/index.h"

#include <algorithm>

#include "index/store/merge_policy.h"
#include "index/store/snapshot_edit.h"

namespace ordex {
namespace {

// A dictionary is trained on the first flush of some size, and again on a much larger one.
constexpr uint32_t kMinSamples = 100;
constexpr uint32_t kMaxSamples = 3000;
// Fewer orders would not pay for a dense dictionary of their own.
constexpr uint32_t kMinDenseOrders = 10'000;
constexpr uint32_t kDenseSamples = 20'000;

template <typename Predicate>
std::vector<LiveSegment> Select(const Snapshot& snapshot, Predicate wanted) {
  std::vector<LiveSegment> selected;
  std::ranges::copy_if(snapshot.segments, std::back_inserter(selected), wanted);
  return selected;
}

std::vector<LiveSegment> PickInputs(const std::vector<LiveSegment>& candidates, size_t width) {
  std::vector<SegmentSize> sizes;
  sizes.reserve(candidates.size());
  for (const LiveSegment& live : candidates) {
    sizes.push_back({live.live_count(), live.dead_count, live.segment->bytes().size()});
  }
  std::vector<LiveSegment> inputs;
  for (const size_t i : PickMerge(sizes, width)) inputs.push_back(candidates[i]);
  return inputs;
}

template <typename Predicate>
SourceCodec::Samples Sample(const MergeInput& input, uint32_t wanted,
                            const Index::SampleScrubber& scrub, Predicate is_wanted) {
  const size_t row_count = input.states().size();
  const size_t count = std::min<size_t>(row_count, wanted);
  SourceCodec::Samples samples;
  std::string text;
  for (size_t i = 0; i < count; ++i) {
    const auto row = static_cast<uint32_t>(i * row_count / count);
    const StoredSource source = input.SourceOf(row);
    if (input.states()[row] != RowState::kOrder || !is_wanted(source)) continue;
    source.Read(text);
    samples.whole.push_back(text.substr(0, SourceCodec::kMaxSampleBytes));
    scrub(text);
    samples.scrubbed.push_back(text.substr(0, SourceCodec::kMaxSampleBytes));
  }
  return samples;
}

bool HasLiveRows(std::span<const LiveSegment> inputs) {
  return std::ranges::any_of(inputs, [](const LiveSegment& live) { return live.live_count() > 0; });
}

}  // namespace

absl::StatusOr<std::unique_ptr<Index>> Index::Open(std::string folder, std::string_view manifest,
                                                   ManifestSaver save, SampleScrubber scrub) {
  SegmentFolder files(std::move(folder));
  ASSIGN_OR_RETURN(Manifest opened, OpenManifest(manifest, files));
  files.RemoveAllBut(opened.segments);
  return std::unique_ptr<Index>(
      new Index(std::move(files), std::move(opened), std::move(save), std::move(scrub)));
}

Index::Index(SegmentFolder folder, Manifest manifest, ManifestSaver save, SampleScrubber scrub)
    : folder_(std::move(folder)),
      save_(std::move(save)),
      scrub_(std::move(scrub)),
      durable_seq_(manifest.durable_seq),
      covered_seq_(manifest.durable_seq),
      codec_(std::move(manifest.codec)),
      codec_samples_(manifest.codec_samples) {
  for (const LiveSegment& live : manifest.segments) {
    next_file_number_ = std::max(next_file_number_.load(), live.file_number + 1);
  }
  snapshot_.Set(std::make_shared<Snapshot>(Snapshot{std::move(manifest.segments), covered_seq_}));
}

absl::Status Index::health() const { return is_damaged_ ? *damage_.Get() : absl::OkStatus(); }

absl::Status Index::Verify(std::span<const LiveSegment> segments) {
  for (const LiveSegment& live : segments) {
    if (live.in_tail()) continue;
    if (const absl::Status damage = folder_.Verify(live); !damage.ok()) {
      damage_.Set(std::make_shared<absl::Status>(damage));
      is_damaged_ = true;
      return damage;
    }
  }
  return absl::OkStatus();
}

void Index::Edit(const std::function<void(Snapshot&)>& edit) {
  const std::lock_guard lock(edit_mutex_);
  auto next = std::make_shared<Snapshot>(*snapshot());
  edit(*next);
  snapshot_.Set(std::move(next));
}

void Index::Commit(Batch& batch) {
  constexpr size_t kOverheadBytes = 8 << 10;
  LiveSegment added =
      batch.adopted() != nullptr
          ? LiveSegment{batch.adopted()}
          : BuildSegmentInMemory(batch, (batch.source_bytes() * 7 / 4) + kOverheadBytes).live;
  Edit([&](Snapshot& next) {
    KillRows(batch.replaced_rows(), next);
    next.segments.push_back(std::move(added));
    next.seq = batch.last_seq();
  });
}

bool Index::CompactTail(size_t width) {
  const std::lock_guard lock(tail_mutex_);
  const std::vector<LiveSegment> inputs = PickInputs(
      Select(*snapshot(),
             [this](const LiveSegment& live) {
               return live.in_tail() &&
                      std::ranges::find(flushing_, live.segment.get()) == flushing_.end();
             }),
      width);
  if (inputs.empty()) return false;
  std::optional<BuiltSegment> merged;
  if (HasLiveRows(inputs)) {
    size_t bytes = 0;
    for (const LiveSegment& live : inputs) bytes += live.segment->bytes().size();
    MergeInput content(inputs);
    merged = BuildSegmentInMemory(content, bytes + (bytes / 16));
  }
  Edit([&](Snapshot& next) { ReplaceSegments(inputs, std::move(merged), next); });
  return true;
}

bool Index::WouldCompactTail(size_t width) const {
  const std::shared_ptr<const Snapshot> now = snapshot();
  return std::cmp_greater_equal(std::ranges::count_if(now->segments, &LiveSegment::in_tail), width);
}

absl::Status Index::Flush() {
  const std::lock_guard lock(flush_mutex_);
  if (is_closed_) return absl::OkStatus();
  std::unique_lock tail_lock(tail_mutex_);
  const std::shared_ptr<const Snapshot> taken = snapshot();
  if (taken->seq == durable_seq_) return absl::OkStatus();
  const std::vector<LiveSegment> inputs = Select(*taken, std::mem_fn(&LiveSegment::in_tail));
  for (const LiveSegment& live : inputs) flushing_.push_back(live.segment.get());
  tail_lock.unlock();

  absl::Status status = Rewrite(inputs, taken->seq, SourceCodec::Effort::kQuick, nullptr);
  tail_lock.lock();
  flushing_.clear();
  return status;
}

absl::StatusOr<bool> Index::MergeFiles(size_t width, const Pacer& pace) {
  const std::lock_guard lock(merge_mutex_);
  return Merge(
      PickInputs(Select(*snapshot(), std::not_fn(std::mem_fn(&LiveSegment::in_tail))), width),
      SourceCodec::Effort::kQuick, pace);
}

absl::Status Index::MergeFully() {
  for (bool merged = true; merged;) {
    const std::lock_guard lock(merge_mutex_);
    const std::vector<LiveSegment> inputs =
        PickInputs(Select(*snapshot(), std::not_fn(std::mem_fn(&LiveSegment::in_tail))), 1);
    if (inputs.size() < 2) break;
    ASSIGN_OR_RETURN(merged, Merge(inputs, SourceCodec::Effort::kQuick, nullptr));
  }
  return DropDeadRows(nullptr);
}

absl::StatusOr<bool> Index::PackDensely(const Pacer& pace) {
  const std::lock_guard lock(merge_mutex_);
  uint64_t rows = 0;
  uint64_t bytes = 0;
  uint64_t loose = 0;
  const std::vector<LiveSegment> inputs = Select(*snapshot(), [&](const LiveSegment& live) {
    const Segment& segment = *live.segment;
    if (live.in_tail() || 8 * uint64_t{segment.loose_count()} <= segment.row_count() ||
        rows + live.live_count() > kMaxMergedRows ||
        bytes + segment.bytes().size() > kMaxMergedBytes) {
      return false;
    }
    rows += live.live_count();
    bytes += segment.bytes().size();
    loose += segment.loose_count();
    return true;
  });
  return loose < kMinDenseOrders || is_unpackable_
             ? false
             : Merge(inputs, SourceCodec::Effort::kDense, pace);
}

absl::Status Index::DropDeadRows(const Pacer& pace) {
  const std::lock_guard lock(merge_mutex_);
  for (const LiveSegment& live : Select(*snapshot(), [](const LiveSegment& any) {
         return !any.in_tail() && any.dead_count > 0;
       }))
    RETURN_IF_ERROR(Merge(std::span(&live, 1), SourceCodec::Effort::kQuick, pace).status());
  return health();
}

absl::StatusOr<bool> Index::Merge(std::span<const LiveSegment> inputs, SourceCodec::Effort effort,
                                  const Pacer& pace) {
  if (is_closed_ || is_damaged_ || inputs.empty()) return false;
  // Otherwise the merge would give damaged bytes a good checksum.
  RETURN_IF_ERROR(Verify(inputs));
  const absl::Status status = Rewrite(inputs, 0, effort, [&](size_t bytes) {
    if (is_closed_) return Error(Fault::kUnavailable, "the index is closing");
    return pace ? pace(bytes) : absl::OkStatus();
  });
  if (is_closed_) return false;
  RETURN_IF_ERROR(status);
  return true;
}

void Index::Close() {
  is_closed_ = true;
  const std::scoped_lock wait(merge_mutex_, flush_mutex_);
}

std::shared_ptr<const SourceCodec> Index::CodecFor(const MergeInput& input,
                                                   SourceCodec::Effort effort) {
  if (effort == SourceCodec::Effort::kDense)
    return SourceCodec::Train(
        Sample(input, kDenseSamples, scrub_, [](StoredSource) { return true; }), effort);
  const std::lock_guard lock(save_mutex_);
  if (std::min<size_t>(input.states().size(), kMaxSamples) <
      std::max(kMinSamples, 4 * codec_samples_))
    return codec_;
  const SourceCodec::Samples samples = Sample(
      input, kMaxSamples, scrub_, [](StoredSource source) { return source.codec == nullptr; });
  if (samples.whole.size() < std::max(kMinSamples, 2 * codec_samples_)) return codec_;
  if (auto trained = SourceCodec::Train(samples, effort)) {
    codec_ = std::move(trained);
    codec_samples_ = static_cast<uint32_t>(samples.whole.size());
  }
  return codec_;
}

absl::Status Index::Rewrite(std::span<const LiveSegment> inputs, int64_t covered_seq,
                            SourceCodec::Effort effort, const Pacer& pace) {
  std::optional<BuiltSegment> merged;

  if (HasLiveRows(inputs)) {
    MergeInput content(inputs);
    const std::shared_ptr<const SourceCodec> codec = CodecFor(content, effort);
    // Such a rewrite would gain nothing, and so be tried again without end.
    if (codec == nullptr && effort == SourceCodec::Effort::kDense) is_unpackable_ = true;
    ASSIGN_OR_RETURN(merged, folder_.Write(next_file_number_++, content, codec.get(), pace));
  }

  const std::lock_guard lock(save_mutex_);
  Edit([&](Snapshot& next) { ReplaceSegments(inputs, std::move(merged), next); });
  covered_seq_ = std::max(covered_seq_, covered_seq);
  for (const LiveSegment& live : inputs) {
    if (!live.in_tail()) obsolete_files_.push_back(live.file_number);
  }
  // Rows killed by writes above `covered_seq_` are saved as dead. That is safe, because those
  // writes are in the log, each with its whole source.
  RETURN_IF_ERROR(
      save_(EncodeManifest({Select(*snapshot(), std::not_fn(std::mem_fn(&LiveSegment::in_tail))),
                            covered_seq_, codec_, codec_samples_})));
  durable_seq_ = covered_seq_;
  for (const uint64_t number : std::exchange(obsolete_files_, {})) folder_.Remove(number);
  return absl::OkStatus();
}

}  // namespace ordex
