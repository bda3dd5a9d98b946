#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include "index/report/field_reader.h"
#include "index/report/report.h"

namespace ordex {

// The other side of a join, by its keys. Immutable.
class JoinTable {
 public:
  // `rows` are as in Report::Join.
  [[nodiscard]] static absl::StatusOr<std::shared_ptr<const JoinTable>> Make(
      const Report::Join& join, std::string rows);

  // Where their fields start, for ValueAt().
  [[nodiscard]] std::span<const uint32_t> Find(std::string_view key) const {
    const auto found = matches_.find(key);
    return found != matches_.end() ? found->second : std::span<const uint32_t>();
  }
  [[nodiscard]] Datum ValueAt(uint32_t match, size_t field) const;

 private:
  std::string rows_;
  absl::flat_hash_map<std::string_view, absl::InlinedVector<uint32_t, 2>> matches_;
};
using JoinTables = std::vector<std::shared_ptr<const JoinTable>>;

// Turns orders into the rows of a report: unnests, joins and filters them.
class OrderRows final : public Inputs {
 public:
  // `report` and `schema` must outlive it.
  OrderRows(const Report& report, const Schema& schema, JoinTables joins);

  // Gives `take` batches of rows of this.
  using Taker = absl::FunctionRef<absl::Status(Selection rows)>;
  [[nodiscard]] absl::Status Feed(const Segment& segment, Selection orders, Evaluator& evaluator,
                                  Taker take);

  [[nodiscard]] absl::Status Read(const Expr& input, Selection rows,
                                  std::span<Datum> out) const override;
  [[nodiscard]] const JoinTables& joins() const { return joins_; }

 private:
  // What each row is made of: its order, its element, and its match in each join so far.
  using Parts = std::vector<std::vector<uint32_t>>;

  absl::Status Unnest(Selection orders, Evaluator& evaluator, Taker take);
  absl::Status Pass(const Parts& parts, Evaluator& evaluator, Taker take);
  absl::Status Join(const Parts& parts, Evaluator& evaluator, Taker take);

  const Report& report_;
  JoinTables joins_;
  mutable FieldReader reader_;
  const Segment* segment_ = nullptr;
  const Parts* parts_ = nullptr;  // Null if a row is simply an order.
  std::vector<Expr> element_inputs_;
  std::vector<Data> element_values_;
};

}  // namespace ordex
