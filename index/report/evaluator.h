#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "base/arena.h"
#include "index/query/term_pattern.h"
#include "index/report/calendar.h"
#include "index/report/expr.h"

namespace ordex {

// So many values of a few expressions fit in the processor's caches.
inline constexpr size_t kBatchRows = 1024;

using Selection = std::span<const uint32_t>;
using Data = std::vector<Datum>;

// Rows to evaluate expressions on.
class Inputs {
 public:
  virtual ~Inputs() = default;
  // Sets an element of `out` for each row.
  [[nodiscard]] virtual absl::Status Read(const Expr& input, Selection rows,
                                          std::span<Datum> out) const = 0;
};

// Evaluates expressions a batch of rows at a time. They must outlive it, and stay where they are.
class Evaluator {
 public:
  // A value for each row. After a failure they mean nothing, but are safe to use.
  [[nodiscard]] Data Evaluate(const Expr& expr, const Inputs& inputs, Selection rows);
  // The rows for which the condition is true.
  [[nodiscard]] std::vector<uint32_t> Filter(const Expr& condition, const Inputs& inputs,
                                             Selection rows);

  // The first failure, if there was one.
  [[nodiscard]] const absl::Status& status() const { return status_; }
  // Frees the texts that it has made.
  void EndBatch() {
    texts_.Clear();
    text_bytes_ = 0;
  }

  // The constant that an expression without inputs comes to.
  [[nodiscard]] static absl::StatusOr<Expr> Fold(const Expr& expr);

 private:
  Data Connect(const Expr& expr, const Inputs& inputs, Selection rows);
  Data Choose(const Expr& expr, const Inputs& inputs, Selection rows);
  void ApplyBinary(const Expr& expr, Data& values, const Data& others);
  void ApplyToNumbers(const Expr& expr, Data& values);
  void ApplyToTexts(const Expr& expr, Data& values);
  void ApplyToTimes(const Expr& expr, Data& values);
  Datum Cast(SqlType from, SqlType to, Datum value);
  Datum Shift(const Expr& expr, Datum time, Datum interval);
  Datum Checked(std::optional<Datum> result, SqlType type);
  Datum Keep(std::string_view first, std::string_view second = {});

  absl::Status status_;
  Arena texts_;
  size_t text_bytes_ = 0;
  std::map<std::string, ZoneClock> clocks_;
  std::map<const Expr*, std::shared_ptr<const TermPattern>> patterns_;
};

}  // namespace ordex
