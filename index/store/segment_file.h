#pragma once

#include <functional>

#include <string>
#include <vector>

#include "index/segment/segment_writer.h"
#include "index/store/snapshot.h"

namespace ordex {

// Told of each piece of a file as it is written. It may sleep, or fail to end the work.
using Pacer = std::function<absl::Status(size_t bytes)>;

struct BuiltSegment {
  LiveSegment live;
  std::vector<uint32_t> new_rows;  // See WriteSegment().
};

[[nodiscard]] BuiltSegment BuildSegmentInMemory(SegmentContent& content, size_t expected_bytes);

// The segment as a file has it, or would have it if it is in the tail.
[[nodiscard]] uint64_t FileSizeOf(const LiveSegment& live);
[[nodiscard]] uint64_t FileChecksumOf(const LiveSegment& live);
// Shorter, or empty, at the end.
[[nodiscard]] std::string ReadFilePiece(const LiveSegment& live, uint64_t offset, size_t size);

// The numbered segment files of one folder.
class SegmentFolder {
 public:
  explicit SegmentFolder(std::string path) : path_(std::move(path)) {}

  [[nodiscard]] const std::string& path() const { return path_; }

  // The file is durable once this returns. A failure leaves none.
  [[nodiscard]] absl::StatusOr<BuiltSegment> Write(uint64_t number, SegmentContent& content,
                                                   const SourceCodec* codec,
                                                   const Pacer& pace) const;
  // Reads the whole file, and fails with kDamaged unless it has that checksum.
  [[nodiscard]] absl::StatusOr<LiveSegment> Open(uint64_t number, uint64_t checksum) const;
  // The same check, for a segment that is open.
  [[nodiscard]] absl::Status Verify(const LiveSegment& live) const;

  void Remove(uint64_t number) const;
  // Removes what a crash left behind.
  void RemoveAllBut(const std::vector<LiveSegment>& kept) const;

  [[nodiscard]] std::string PathOf(uint64_t number) const;

 private:
  std::string path_;
};

}  // namespace ordex
