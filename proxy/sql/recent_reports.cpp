#include "proxy/sql/recent_reports.h"

#include "proxy/sql/describe.h"
#include "proxy/sql/typing.h"
#include "proxy/sql/views.h"

namespace ordex {
namespace {

using Op = Expr::Op;

constexpr size_t kMaxNotes = 2000;
constexpr size_t kMaxViewBytes = 1000;

// Gathers the least that a view needs for some expressions.
struct Needs {
  const Schema& schema;
  Report given;
  std::optional<TimePart> grain;
  std::string zone = "UTC";

  [[nodiscard]] bool IsTime(const Expr& expr) const {
    return expr.op == Op::kToLocal
               ? IsTime(expr.args[0])
               : expr.op == Op::kField && expr.text == schema.mapping().time_field;
  }

  void Add(const Expr& expr) {
    const auto time =
        std::ranges::find_if(expr.args, [this](const Expr& arg) { return IsTime(arg); });
    if (time != expr.args.end() && (expr.op == Op::kTruncate || expr.op == Op::kLess)) {
      // A day serves every coarser unit, and most ranges.
      grain = std::min({grain.value_or(TimePart::kDay), expr.op == Op::kTruncate
                                                            ? static_cast<TimePart>(expr.number)
                                                            : TimePart::kDay});
      if (time->op == Op::kToLocal) zone = time->text;
    } else if (expr.is_input()) {
      if (std::ranges::count(given.columns, expr) == 0) given.columns.push_back(expr);
    } else if (time == expr.args.end() || expr.op != Op::kIsNull) {
      for (const Expr& arg : expr.args) Add(arg);
    }
  }

  void AddSum(const Expr& value) {
    for (size_t i = 0; value.op == Op::kCase && i < value.args.size(); ++i)
      i % 2 == 0 && i + 1 < value.args.size() ? Add(value.args[i]) : AddSum(value.args[i]);
    const Measure sum{Measure::Kind::kSum, value};
    if (value.op != Op::kCase && !value.is_constant() &&
        std::ranges::count(given.measures, sum) == 0)
      given.measures.push_back(sum);
  }
};

}  // namespace

void RecentReports::Note(const IndexView& index, const Report& report, bool is_confined,
                         std::chrono::nanoseconds time) {
  if (time < kLeastTime || report.shape != Report::Shape::kGroups) return;
  const Schema& schema = index.schema();
  Needs needs{schema, {.unnest = report.unnest}};
  if (is_confined) needs.Add({Op::kField, SqlType::kText, {}, 0, schema.mapping().merchant_field});
  needs.Add(report.filter);
  for (const Expr& column : report.columns) needs.Add(column);
  for (const Measure& measure : report.measures)
    measure.kind <= Measure::Kind::kSum&& IsNumber(measure.value.type) ? needs.AddSum(measure.value)
                                                                       : needs.Add(measure.value);

  ViewEntry view{.index = std::string(index.name()), .zone = needs.zone, .unnest = report.unnest};
  std::optional<Expr> grain;
  if (needs.grain) {
    view.grain = kTimePartNames[static_cast<size_t>(*needs.grain)];
    grain = *sql::Truncate(
        *needs.grain,
        *sql::ToLocal({Op::kField, SqlType::kInstant, {}, 0, schema.mapping().time_field},
                      needs.zone));
  }
  if (!RewriteOverView(schema, DefineView(schema, needs.given, grain), report, is_confined)) return;
  size_t bytes = 0;
  for (const Expr& column : needs.given.columns)
    bytes += view.by.emplace_back(Describe(column)).size();
  for (const Measure& measure : needs.given.measures)
    bytes += view.sums.emplace_back(Describe(measure.value)).size();
  if (bytes > kMaxViewBytes) return;
  std::ranges::sort(view.by);
  std::ranges::sort(view.sums);
  const std::lock_guard lock(mutex_);
  notes_.push_back({std::move(view), 1, time});
  if (notes_.size() > kMaxNotes) notes_.pop_front();
}

std::vector<RecentReports::Wish> RecentReports::Wishes() const {
  std::map<ViewEntry, Wish> by_view;
  {
    const std::lock_guard lock(mutex_);
    for (const Wish& note : notes_) {
      // Sums cost little, so one view has those of all the reports with its columns.
      ViewEntry columns = note.view;
      columns.sums.clear();
      Wish& wish = by_view.try_emplace(columns, Wish{columns}).first->second;
      for (const std::string& sum : note.view.sums) {
        if (std::ranges::count(wish.view.sums, sum) == 0 && wish.view.sums.size() < kMaxViewParts)
          wish.view.sums.push_back(sum);
      }
      ++wish.count;
      wish.time += note.time;
    }
  }
  std::vector<Wish> wishes;
  wishes.reserve(by_view.size());
  for (auto& [view, wish] : by_view) wishes.push_back(std::move(wish));
  std::ranges::sort(wishes, std::greater(), &Wish::time);
  return wishes;
}

}  // namespace ordex
