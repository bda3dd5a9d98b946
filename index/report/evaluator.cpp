#include "index/report/evaluator.h"

#include <numeric>

// The order of evaluation. evaluator_functions.cpp has what each operator computes.
namespace ordex {
namespace {

using Op = Expr::Op;

class NoInputs final : public Inputs {
 public:
  [[nodiscard]] absl::Status Read(const Expr& /*input*/, Selection /*rows*/,
                                  std::span<Datum> /*out*/) const override {
    return BadArgument("this has to be a constant");
  }
};

// The rows of a batch that have no value yet, each with its place in the batch.
struct Undecided {
  explicit Undecided(Selection all) : rows(all.begin(), all.end()), places(all.size()) {
    std::iota(places.begin(), places.end(), 0);
  }

  // `decide` gets a number among those that are left, and the place.
  template <typename Decide>
  void DropIf(Decide decide) {
    size_t kept = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      if (decide(i, places[i])) continue;
      rows[kept] = rows[i];
      places[kept++] = places[i];
    }
    rows.resize(kept);
    places.resize(kept);
  }

  std::vector<uint32_t> rows;
  std::vector<uint32_t> places;
};

void TestMembership(const Expr& expr, Data& values) {
  const std::span<const Expr> list = std::span(expr.args).subspan(1);
  for (Datum& value : values) {
    if (value == kNull) continue;
    value = IsText(expr.args[0].type)
                ? std::ranges::binary_search(list, TextOf(value), std::less(), &Expr::text)
                : std::ranges::binary_search(list, value, std::less(), &Expr::number);
  }
}

}  // namespace

Data Evaluator::Evaluate(const Expr& expr, const Inputs& inputs, Selection rows) {
  if (expr.is_constant() || rows.empty())
    return Data(rows.size(), expr.value());  // NOLINT(*-braced-init-list)
  if (expr.is_input()) {
    Data values(rows.size());
    if (status_.ok()) status_ = inputs.Read(expr, rows, values);
    if (!status_.ok()) std::ranges::fill(values, kNull);
    return values;
  }
  if (expr.op == Op::kAnd || expr.op == Op::kOr) return Connect(expr, inputs, rows);
  if (expr.op == Op::kCase) return Choose(expr, inputs, rows);
  Data values = Evaluate(expr.args[0], inputs, rows);
  if (expr.op == Op::kIsNull) {
    for (Datum& value : values) value = value == kNull ? 1 : 0;
  } else if (expr.op == Op::kIn) {
    TestMembership(expr, values);
  } else if (expr.args.size() == 2) {
    ApplyBinary(expr, values, Evaluate(expr.args[1], inputs, rows));
  } else if (expr.op >= Op::kToLocal) {
    ApplyToTimes(expr, values);
  } else {
    expr.op >= Op::kLike ? ApplyToTexts(expr, values) : ApplyToNumbers(expr, values);
  }
  return values;
}

Data Evaluator::Connect(const Expr& expr, const Inputs& inputs, Selection rows) {
  const Datum decisive = expr.op == Op::kOr ? 1 : 0;
  Data values(rows.size(), 1 - decisive);
  Undecided left(rows);
  for (const Expr& arg : expr.args) {
    const Data found = Evaluate(arg, inputs, left.rows);
    left.DropIf([&](size_t i, uint32_t place) {
      if (found[i] != 1 - decisive) values[place] = found[i];
      return found[i] == decisive;
    });
  }
  return values;
}

Data Evaluator::Choose(const Expr& expr, const Inputs& inputs, Selection rows) {
  Data values(rows.size());
  Undecided left(rows);
  for (size_t arm = 0; arm < expr.args.size(); arm += 2) {
    const bool is_last = arm + 1 == expr.args.size();
    Undecided chosen = left;
    if (!is_last) {
      const Data holds = Evaluate(expr.args[arm], inputs, left.rows);
      chosen.DropIf([&holds](size_t i, uint32_t) { return holds[i] != 1; });
      left.DropIf([&holds](size_t i, uint32_t) { return holds[i] == 1; });
    }
    const Data found = Evaluate(expr.args[is_last ? arm : arm + 1], inputs, chosen.rows);
    for (size_t i = 0; i < found.size(); ++i) values[chosen.places[i]] = found[i];
  }
  return values;
}

std::vector<uint32_t> Evaluator::Filter(const Expr& condition, const Inputs& inputs,
                                        Selection rows) {
  std::vector<uint32_t> kept(rows.begin(), rows.end());
  if (condition.is_true()) return kept;
  const Data holds = Evaluate(condition, inputs, rows);
  size_t count = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    kept[count] = rows[i];
    count += holds[i] == 1 ? 1 : 0;
  }
  kept.resize(count);
  return kept;
}

absl::StatusOr<Expr> Evaluator::Fold(const Expr& expr) {
  Evaluator evaluator;
  const Data value = evaluator.Evaluate(expr, NoInputs(), std::array{0U});
  RETURN_IF_ERROR(evaluator.status());
  return Expr::Constant(expr.type, value[0]);
}

}  // namespace ordex
