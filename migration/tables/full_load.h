#pragma once

#include <memory>

#include "migration/tables/partitions.h"
#include "migration/tables/table_reader.h"

namespace ordex {

// Joins whole tables into orders. No order is made until every row has been read, so a file that
// cannot be read stores nothing.
class FullLoad {
 public:
  // `pipeline` and `report` must outlive it.
  [[nodiscard]] static absl::StatusOr<std::unique_ptr<FullLoad>> Start(const Pipeline& pipeline,
                                                                       const JoinLimits& limits,
                                                                       LoadReport& report);

  // Reads the pipeline's files from `folder`. `on_row`, if set, sees each row before any join.
  using OnRow = std::function<absl::Status(TableRow)>;
  [[nodiscard]] absl::Status ReadTables(const std::string& folder, const OnRow& on_row);
  // Or else takes them one by one.
  [[nodiscard]] absl::Status AddJoinedRow(size_t table, std::string_view row) {
    return orders_.Add(CellOf(row, kOrderCell), {table, row});
  }

  // Those for which `takes`, if set, returns true do not go to the report.
  [[nodiscard]] absl::Status MakeOrders(
      const std::function<bool(const OrderAssembler::Order&)>& takes = nullptr);

 private:
  FullLoad(const Pipeline& pipeline, const JoinLimits& limits, LoadReport& report,
           OrderAssembler assembler)
      : pipeline_(pipeline),
        limits_(limits),
        report_(report),
        assembler_(std::move(assembler)),
        orders_(limits) {}

  absl::Status Read(size_t table, const OnRow& on_row, const RowSink& sink);
  absl::Status ReadAndJoin(size_t table, const OnRow& on_row);

  const Pipeline& pipeline_;
  JoinLimits limits_;
  LoadReport& report_;
  OrderAssembler assembler_;
  Partitions orders_;
  std::vector<std::vector<std::string>> paths_;  // By table.
};

}  // namespace ordex
