#pragma once

#include <set>

#include "migration/kafka/row_store.h"
#include "migration/tables/row_maker.h"

namespace ordex {

// Applies Debezium's messages to a pipeline's rows, and works out which orders that changes.
class RowChanges {
 public:
  struct OrderChange {
    std::string name;    // {"merchant_id":...,"order_id":...}
    std::string before;  // Each is empty if there is no such order.
    std::string after;
  };
  struct Hooks {
    std::function<absl::Status(const OrderChange&)> on_change;
    // What newly keeps a row out of the order with that key, other than rows that are yet to come.
    std::function<void(std::string_view key, std::string_view cause)> on_problem;
  };

  // Both must outlive this.
  RowChanges(const Pipeline& pipeline, RowStore& store, OrderAssembler assembler);

  // Fails with kBadDocument, changing nothing, if the message is bad.
  [[nodiscard]] absl::Status Apply(const Json& message, std::string_view topic);
  // Gives what all those since the last call come to. Call it before the store's Commit().
  [[nodiscard]] absl::Status TakeChanges(const Hooks& hooks);

 private:
  struct Outcome {
    std::map<std::string, std::string> orders;  // By name.
    std::set<std::string> problems;
  };

  absl::Status Replace(size_t table, const std::string& key, const std::string& row);
  absl::Status FindOrders();
  absl::StatusOr<Outcome> Assemble(const std::string& key, RowStore::View view);

  const Pipeline& pipeline_;
  RowStore& store_;
  OrderAssembler assembler_;
  std::vector<RowMaker> makers_;
  std::vector<std::vector<Pipeline::Step>> steps_;
  std::vector<std::set<std::string>>
      touched_;  // The keys of rows, by table. The first has the orders'.
};

// The JSON merge patch from one object to another, with the members of `name` besides. With
// `is_whole` it also has what is the same in both.
[[nodiscard]] std::string PatchBetween(const RowChanges::OrderChange& change, bool is_whole);

}  // namespace ordex
