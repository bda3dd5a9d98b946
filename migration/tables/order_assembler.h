#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "migration/tables/json_shape.h"
#include "migration/tables/pipeline.h"

namespace ordex {

// A row with the number of its table.
struct TableRow {
  size_t table;
  std::string_view cells;
};

[[nodiscard]] inline std::string ReplacedBy(Origin later) {
  return fmt::format("a later row, on line {}, has the same key and replaces it", later.line());
}

// Makes the orders of one key from its rows. Lines that name the merchant split it into an order
// for each; other lines go to all of those.
class OrderAssembler {
 public:
  struct Order {
    std::string_view merchant;  // All three are JSON.
    std::string_view id;
    std::string_view json;
    Origin origin;

    [[nodiscard]] std::string Name() const {
      return fmt::format(R"({{"merchant_id":{},"order_id":{}}})", merchant, id);
    }
  };
  struct Hooks {
    std::function<absl::Status(const Order&)> on_order;
    // The cause is kNotFound if it is that other rows are missing.
    std::function<void(Origin, const absl::Status& cause)> on_reject;
  };

  // Fails if the pipeline's fields cannot make an order. `pipeline` must outlive the result.
  [[nodiscard]] static absl::StatusOr<OrderAssembler> For(const Pipeline& pipeline);

  // `rows` are of the main table and of lines, joined with what they look up, in any order. Fails
  // only as `on_order` does.
  [[nodiscard]] absl::Status Assemble(std::span<const TableRow> rows, const Hooks& hooks);

 private:
  struct Use {
    size_t cell;
    size_t place;
  };
  // What the joined rows of one table give.
  struct Plan {
    std::vector<Use> for_order;
    std::vector<Use> for_line;
    JsonShape line;
    size_t array_place = 0;
    std::string array;
  };
  struct Sum {
    size_t place = 0;
    std::optional<size_t> value_cell;
    std::optional<size_t> factor_cell;
    std::string json;
  };
  struct Row {
    size_t table = 0;
    Origin origin;
    size_t first_cell = 0;
    std::string_view merchant;  // If its table splits the order.
  };

  explicit OrderAssembler(const Pipeline& pipeline) : pipeline_(&pipeline) {}
  absl::Status PlanTable(size_t table);
  absl::Status PlanField(size_t table, const FieldRule& field, size_t cell);

  [[nodiscard]] std::string_view CellIn(const Row& row, size_t cell) const {
    return cells_[row.first_cell + cell];
  }
  [[nodiscard]] bool HasLine(const Row& row) const;
  void DropReplaced(std::vector<Row>& rows, bool by_key, const Hooks& hooks) const;
  absl::Status MakeOrder(std::string_view merchant, const Hooks& hooks);
  void TakeFields(const Row& row);
  void FoldLines(size_t table, const Hooks& hooks);
  absl::Status AddUp(const Total& total, Sum& sum);
  [[nodiscard]] absl::Status CheckOrder() const;

  const Pipeline* pipeline_;
  JsonShape order_;
  std::vector<Plan> plans_;  // By table.
  std::vector<Sum> sums_;
  std::optional<Use> splitter_;  // A cell, and the table of the lines that have it.
  std::vector<bool> is_given_;   // By place.
  bool assumes_cents_ = false;
  size_t currency_place_ = SIZE_MAX;

  std::vector<std::string_view> cells_;
  std::vector<Row> rows_;
  std::vector<Row> own_rows_;
  std::vector<std::string_view> values_;
  std::vector<std::string_view> line_values_;
  std::string json_;
};

}  // namespace ordex
