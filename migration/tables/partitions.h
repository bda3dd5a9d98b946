#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "migration/tables/order_assembler.h"

namespace ordex {

struct JoinLimits {
  size_t memory_bytes = size_t{512} << 20;
  std::string spill_folder;  // Empty for the system's temporary one.
};

// Brings together the rows that have the same key, however many rows there are. It deals them by
// hash into partitions, which spill to one nameless file, and then sorts each partition in memory.
// One that is too large for that is dealt out again.
class Partitions {
 public:
  explicit Partitions(JoinLimits limits, uint64_t depth = 0);
  Partitions(const Partitions&) = delete;
  Partitions& operator=(const Partitions&) = delete;
  ~Partitions();

  [[nodiscard]] absl::Status Add(std::string_view key, TableRow row);

  // Gives each key's rows, in the order in which they were added. Call once. Fails with kTooLarge
  // if those of one key take more than a quarter of the memory.
  using Visitor = std::function<absl::Status(std::span<const TableRow> rows)>;
  [[nodiscard]] absl::Status Drain(const Visitor& visit,
                                   const std::function<void(double share)>& on_progress);

 private:
  struct Partition {
    std::vector<std::pair<uint64_t, size_t>> chunks;  // Offsets and sizes in the file.
    std::string buffer;
    uint64_t size = 0;
  };

  absl::Status Spill(Partition& partition);
  absl::Status ReadChunk(std::pair<uint64_t, size_t> chunk, std::string& out) const;
  absl::Status SortAndVisit(Partition& partition, const Visitor& visit) const;
  absl::Status DealAgain(Partition& partition, const Visitor& visit) const;

  JoinLimits limits_;
  uint64_t depth_;
  std::vector<Partition> partitions_;
  int file_ = -1;
  uint64_t file_size_ = 0;
};

}  // namespace ordex
