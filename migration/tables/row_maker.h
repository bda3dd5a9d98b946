#pragma once

#include <span>
#include <string>
#include <vector>

#include "migration/tables/csv_header.h"
#include "migration/tables/pipeline.h"

namespace ordex {

// Converts the records of one table into rows.
class RowMaker {
 public:
  // `pipeline` must outlive this.
  RowMaker(const Pipeline& pipeline, size_t table);

  // Those that it reads.
  [[nodiscard]] const std::vector<WantedColumn>& columns() const { return columns_; }
  // The object's cell for each of those.
  [[nodiscard]] std::vector<Cell> CellsOf(const Json& object, bool is_in_message) const;

  // Each takes a cell for each column. The result holds until the next call of either. They fail
  // as FieldRule::Convert() does.
  [[nodiscard]] absl::StatusOr<std::string_view> KeyOf(std::span<const Cell> cells);
  // A field whose cell says that the database left it out keeps its value in `old`.
  [[nodiscard]] absl::StatusOr<std::string_view> Make(Origin origin, std::span<const Cell> cells,
                                                      std::string_view old = {});

 private:
  size_t Want(const std::string& column, bool is_optional);
  // Empty if a part is, unless it `is_needed`.
  absl::StatusOr<std::string_view> Join(std::span<const size_t> places, std::span<const Cell> cells,
                                        bool is_needed);

  const Table& table_;
  std::vector<WantedColumn> columns_;
  std::vector<std::vector<size_t>> keys_;  // The columns of each cell from kKeyCell to the fields.
  std::vector<std::optional<size_t>> fields_;
  std::string row_;
  std::string value_;
};

}  // namespace ordex
