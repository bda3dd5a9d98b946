#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "base/published.h"
#include "index/store/batch.h"
#include "index/store/manifest.h"
#include "index/store/merge_input.h"

namespace ordex {

// The orders of one index on one shard: segment files, and a tail of small segments in memory.
//
// Each commit adds a segment to the tail, searchable at once. CompactTail() keeps those few,
// Flush() moves them into one file, and MergeFiles() keeps the files few. These four may run side
// by side, and readers never wait for any of them. The tail is not durable: whoever commits keeps
// a log of the writes above durable_seq(), and commits them again after Open().
class Index {
 public:
  // Stores the manifest durably, in place of the last one.
  using ManifestSaver = std::function<absl::Status(std::string_view manifest)>;

  // Takes out of a sample whatever a compression dictionary must not keep.
  using SampleScrubber = std::function<void(std::string& sample)>;

  // `manifest` is the last one saved, or empty. Fails with kDamaged if a segment is.
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<Index>> Open(std::string folder,
                                                                   std::string_view manifest,
                                                                   ManifestSaver save,
                                                                   SampleScrubber scrub);

  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() const { return snapshot_.Get(); }
  [[nodiscard]] int64_t durable_seq() const { return durable_seq_; }
  // Not OK once a segment has been found damaged. Nothing may be served from then on.
  [[nodiscard]] absl::Status health() const;

  // Reads every file against its checksum. Damage shows in health() from then on.
  [[nodiscard]] absl::Status Verify() { return Verify(snapshot()->segments); }

  // Requires: `batch` is not empty, and no other commit came after its snapshot.
  void Commit(Batch& batch);

  // These do one merge, if PickMerge() finds one at that width, and say whether it did.
  bool CompactTail(size_t width);
  [[nodiscard]] absl::StatusOr<bool> MergeFiles(size_t width, const Pacer& pace);

  // Merges files into one whose sources are packed densely, if enough of them are not yet.
  [[nodiscard]] absl::StatusOr<bool> PackDensely(const Pacer& pace);

  // Merges the files into as few as the limits on a merge allow, with no dead rows.
  [[nodiscard]] absl::Status MergeFully();

  // Rewrites every file that has a dead row.
  [[nodiscard]] absl::Status DropDeadRows(const Pacer& pace);

  // Whether CompactTail() is worth calling. Never waits.
  [[nodiscard]] bool WouldCompactTail(size_t width) const;

  // Makes durable everything that was committed before the call.
  [[nodiscard]] absl::Status Flush();

  // Waits for running flushes and merges, and makes later ones do nothing.
  void Close();

 private:
  Index(SegmentFolder folder, Manifest manifest, ManifestSaver save, SampleScrubber scrub);

  absl::Status Verify(std::span<const LiveSegment> segments);
  void Edit(const std::function<void(Snapshot&)>& edit);
  std::shared_ptr<const SourceCodec> CodecFor(const MergeInput& input, SourceCodec::Effort effort);
  absl::StatusOr<bool> Merge(std::span<const LiveSegment> inputs, SourceCodec::Effort effort,
                             const Pacer& pace);
  absl::Status Rewrite(std::span<const LiveSegment> inputs, int64_t covered_seq,
                       SourceCodec::Effort effort, const Pacer& pace);

  const SegmentFolder folder_;
  const ManifestSaver save_;
  const SampleScrubber scrub_;
  Published<const Snapshot> snapshot_;
  Published<const absl::Status> damage_;
  std::atomic<bool> is_damaged_ = false;
  std::atomic<bool> is_closed_ = false;
  std::atomic<bool> is_unpackable_ = false;
  std::atomic<int64_t> durable_seq_;
  std::atomic<uint64_t> next_file_number_ = 1;

  // In the order in which they are taken.
  std::mutex merge_mutex_;  // Held for a whole rewrite of files.
  std::mutex flush_mutex_;  // Held for a whole Flush().
  std::mutex tail_mutex_;   // Held for a whole CompactTail(). Guards `flushing_`.
  std::mutex save_mutex_;   // Keeps manifests in order. Guards the members after `flushing_`.
  std::mutex edit_mutex_;   // Held from reading a snapshot to publishing the next.
  std::vector<const Segment*> flushing_;
  int64_t covered_seq_;  // The files in the snapshot hold every write up to this one.
  std::shared_ptr<const SourceCodec> codec_;
  uint32_t codec_samples_;
  std::vector<uint64_t> obsolete_files_;  // The last saved manifest may still name them.
};

}  // namespace ordex
