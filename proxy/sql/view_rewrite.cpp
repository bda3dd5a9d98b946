#include "index/report/evaluator.h"
#include "proxy/sql/views.h"

namespace ordex {
namespace {

using Op = Expr::Op;
using Kind = Measure::Kind;

class Rewriter {
 public:
  explicit Rewriter(const Report& view) : view_(view) {
    const Expr* last = view.columns.empty() ? nullptr : &view.columns.back();
    if (last == nullptr || last->op != Op::kTruncate) return;
    const Expr& clock = last->args[0];
    const Expr& time = clock.op == Op::kToLocal ? clock.args[0] : clock;
    if (time.op != Op::kField) return;
    grain_ = last;
    time_ = &time;
  }

  // Nothing if its value can differ within a group.
  [[nodiscard]] std::optional<Expr> Rewrite(const Expr& expr) const {
    if (const auto column = std::ranges::find(view_.columns, expr); column != view_.columns.end())
      return Expr::Column(expr.type, column - view_.columns.begin());
    if (expr.is_input()) return std::nullopt;
    if (std::optional<Expr> by_grain = RewriteTime(expr)) return by_grain;
    Expr rewritten{expr.op, expr.type, {}, expr.number, expr.text};
    for (const Expr& arg : expr.args) {
      std::optional<Expr> part = Rewrite(arg);
      if (!part) return std::nullopt;
      rewritten.args.push_back(*std::move(part));
    }
    return rewritten;
  }

  [[nodiscard]] std::optional<Measure> Rewrite(const Measure& measure) const {
    if (measure.kind > Kind::kSum) {
      const std::optional<Expr> value = Rewrite(measure.value);
      return value ? std::optional(Measure{measure.kind, *value}) : std::nullopt;
    }
    const std::optional<Expr> total = TotalOf(measure.value, measure.kind == Kind::kCount);
    return total ? std::optional(Measure{Kind::kSum, *total}) : std::nullopt;
  }

 private:
  [[nodiscard]] std::optional<Expr> RewriteTime(const Expr& expr) const {
    if (grain_ == nullptr || expr.args.empty()) return std::nullopt;
    const Expr bucket = Expr::Column(SqlType::kTimestamp, view_.columns.size() - 1);
    const bool is_coarser =
        expr.op == Op::kTruncate && expr.args == grain_->args &&
        FitsInto(static_cast<TimePart>(grain_->number), static_cast<TimePart>(expr.number));
    if (is_coarser || (expr.op == Op::kIsNull && expr.args[0] == *time_))
      return Expr{expr.op, expr.type, {bucket}, expr.number};
    if (expr.op != Op::kLess) return std::nullopt;
    const bool is_mirrored = expr.args[0].is_constant();
    const Expr& subject = expr.args[is_mirrored ? 1 : 0];
    const Expr& bound = expr.args[is_mirrored ? 0 : 1];
    if (!bound.is_constant() || bound.number == kNull ||
        (subject != *time_ && subject != grain_->args[0]))
      return std::nullopt;
    const std::optional<int64_t> start =
        BucketStartingAt(bound.number + (is_mirrored ? 1 : 0), subject == *time_);
    if (!start) return std::nullopt;
    const Expr is_before{
        Op::kLess, SqlType::kBoolean, {bucket, Expr::Constant(SqlType::kTimestamp, *start)}};
    return is_mirrored ? Expr{Op::kNot, SqlType::kBoolean, {is_before}} : is_before;
  }

  // On the view's clock. Nothing if the moment lies inside a bucket, or the clocks go back over it.
  [[nodiscard]] std::optional<int64_t> BucketStartingAt(Datum moment, bool is_instant) const {
    constexpr int64_t kQuarterHour = 900'000;
    constexpr int64_t kLongestChange = 12 * kQuarterHour;
    if (moment > kHighest / 2 || moment < kLowest / 2) return std::nullopt;
    auto local = static_cast<int64_t>(moment);
    if (absl::TimeZone zone; is_instant && grain_->args[0].op == Op::kToLocal &&
                             absl::LoadTimeZone(grain_->args[0].text, &zone)) {
      ZoneClock clock(zone);
      const int64_t instant = std::exchange(local, clock.ToLocal(local));
      for (int64_t away = 0; away <= kLongestChange; away += kQuarterHour) {
        if (clock.ToLocal(instant + away) < local || clock.ToLocal(instant - away - 1) >= local)
          return std::nullopt;
      }
    }
    return Truncate(static_cast<TimePart>(grain_->number), local) == local ? std::optional(local)
                                                                           : std::nullopt;
  }

  // What a group adds to the sum of `value`, or to the count of it.
  [[nodiscard]] std::optional<Expr> TotalOf(const Expr& value, bool counts) const {
    const SqlType type = counts ? SqlType::kBigint : value.type;
    if (const auto kept = std::ranges::find(view_.measures, Measure{Kind::kSum, value});
        kept != view_.measures.end())
      return Expr::Column(type,
                          view_.ColumnOfMeasure(kept - view_.measures.begin()) + (counts ? 1 : 0));
    const Expr rows = Expr::Column(SqlType::kBigint, view_.ColumnOfMeasure(0));
    if (value.is_constant() && value.number == kNull) return Expr::Constant(type, kNull);
    if (const std::optional<Expr> same = Rewrite(value); same && counts)
      return Expr{Op::kCase,
                  type,
                  {{Op::kIsNull, SqlType::kBoolean, {*same}}, Expr::Constant(type, kNull), rows}};
    if (value.is_constant() && IsWhole(type))
      return Expr{Op::kMultiply, SqlType::kBigint, {value, rows}};
    if (value.op != Op::kCase) return std::nullopt;
    Expr total{Op::kCase, type};
    for (size_t i = 0; i < value.args.size(); ++i) {
      std::optional<Expr> arg = i % 2 == 0 && i + 1 < value.args.size()
                                    ? Rewrite(value.args[i])
                                    : TotalOf(value.args[i], counts);
      if (!arg) return std::nullopt;
      total.args.push_back(*std::move(arg));
    }
    return total;
  }

  const Report& view_;
  const Expr* grain_ = nullptr;  // Its last column, if that cuts a time field.
  const Expr* time_ = nullptr;
};

}  // namespace

std::optional<Report> RewriteOverView(const Schema& schema, const Report& definition,
                                      const Report& wanted, bool is_confined) {
  const bool is_by_merchant = !definition.columns.empty() &&
                              definition.columns[0].op == Op::kField &&
                              definition.columns[0].text == schema.mapping().merchant_field;
  if (wanted.shape != Report::Shape::kGroups || !wanted.joins.empty() ||
      wanted.unnest != definition.unnest || wanted.keeps_empty || (is_confined && !is_by_merchant))
    return std::nullopt;
  const Rewriter rewriter(definition);
  Report over{.shape = Report::Shape::kGroups};
  bool fits = true;
  const auto rewrite = [&](const auto& part) {
    const auto rewritten = rewriter.Rewrite(part);
    fits &= rewritten.has_value();
    return rewritten.value_or(part);
  };
  over.filter = rewrite(wanted.filter);
  std::ranges::transform(wanted.columns, std::back_inserter(over.columns), rewrite);
  std::ranges::transform(wanted.measures, std::back_inserter(over.measures), rewrite);
  return fits ? std::optional(std::move(over)) : std::nullopt;
}

}  // namespace ordex
