#pragma once

#include "index/report/evaluator.h"
#include "index/report/report.h"

namespace ordex {

// The first rows of a report, in its order.
class RowList {
 public:
  // `report` must outlive it.
  explicit RowList(const Report& report) : report_(report) {}

  // Evaluates the columns only of the rows that may be among the first.
  [[nodiscard]] absl::Status Add(Evaluator& evaluator, const Inputs& inputs, Selection rows);
  [[nodiscard]] absl::Status Merge(std::string_view encoded);
  // Whether no further row can get in.
  [[nodiscard]] bool is_full() const {
    return report_.order.empty() && rows_.size() >= report_.limit;
  }

  // As data: for each row in order, a text by which it sorts and a text with the data of its
  // columns.
  [[nodiscard]] std::string Encode();
  // The next row's data.
  [[nodiscard]] static std::string_view TakeRow(std::string_view& encoded) {
    static_cast<void>(TakeDatum(encoded));
    return TextOf(TakeDatum(encoded));
  }

 private:
  absl::Status Keep(std::string sort_key, std::string row);
  void Cut();

  const Report& report_;
  std::vector<std::pair<std::string, std::string>> rows_;
  std::optional<std::string> cutoff_;  // No row from this sort key on is wanted.
  size_t bytes_ = 0;
};

}  // namespace ordex
