#pragma once

#include <chrono>
#include <cstddef>

namespace ordex {

struct NodeOptions {
  // A shard flushes once this much of its log is not in segment files. It bounds the memory of
  // the tail and the work of a restart.
  size_t flush_bytes = size_t{24} << 20;
  // Writes wait while a shard has this many times `flush_bytes` unflushed.
  size_t stall_factor = 4;
  // After this long without a write, a shard merges down to few segments, and then flushes.
  std::chrono::milliseconds settle_after{500};
  std::chrono::milliseconds flush_after{60'000};
  size_t cache_bytes = size_t{64} << 20;  // Of results.
  size_t merge_bytes_per_second = size_t{200} << 20;
  // Past this much waiting for one shard, writes are refused; those of a low priority past a
  // sixteenth of it.
  size_t max_queued_bytes = size_t{512} << 20;
  // A move stops before it leaves less than this on the disk, which writes and its undoing need.
  uint64_t reserved_disk_bytes = uint64_t{256} << 20;
};

}  // namespace ordex
