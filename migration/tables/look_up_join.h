#pragma once

#include <memory>

#include "migration/tables/partitions.h"
#include "migration/tables/table_reader.h"

namespace ordex {

// Appends to each row the one that it names in a look-up table, or empty cells if there is none.
class LookUpJoin {
 public:
  struct Parts {
    const Table& table;
    size_t key_cell;                                   // In the rows that are added.
    std::function<absl::Status(const RowSink&)> read;  // Reads the look-up table.
    RowSink next;                                      // Gets the joined rows, in any order.
    LoadReport& report;
  };

  [[nodiscard]] static absl::StatusOr<std::unique_ptr<LookUpJoin>> InMemory(Parts parts);
  [[nodiscard]] static std::unique_ptr<LookUpJoin> OnDisk(Parts parts, const JoinLimits& limits);
  virtual ~LookUpJoin() = default;

  [[nodiscard]] virtual absl::Status Add(std::string_view row) = 0;
  [[nodiscard]] virtual absl::Status Finish() = 0;
};

}  // namespace ordex
