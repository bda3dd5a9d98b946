#include "index/report/cell_tally.h"

#include <functional>
#include <numeric>

namespace ordex {
namespace {

using Op = Expr::Op;

constexpr uint64_t kMaxCells = 1 << 17;
constexpr uint32_t kUnknown = UINT32_MAX;
constexpr int64_t kHour = 3'600'000;
constexpr int64_t kQuarterHour = kHour / 4;
// Neighbouring orders mostly have one group, and would each wait for the addition before.
constexpr uint32_t kLanes = 4;
// A tally has its count above the sum of its codes.
constexpr int kSumBits = 48;
static_assert(RowSet::kMaxRows < 1 << (64 - kSumBits));

uint64_t StepOf(const Column& column) {
  return static_cast<uint64_t>(column.Decode(1)) - static_cast<uint64_t>(column.Decode(0));
}

}  // namespace

std::optional<CellTally> CellTally::Plan(const Report& report, const Schema& schema,
                                         const Segment& segment, size_t order_count) {
  if (report.shape != Report::Shape::kGroups || !report.joins.empty() || !report.unnest.empty())
    return {};
  CellTally tally(schema, segment);
  for (const Measure& measure : report.measures) {
    std::optional<const Column*>& column = tally.measured_.emplace_back();
    if (measure == Measure()) continue;
    column = tally.ColumnOf(measure.value);
    if (measure.kind > Measure::Kind::kSum || !IsWhole(measure.value.type) || !column ||
        (*column != nullptr && (*column)->max_code() >= UINT32_MAX))
      return {};
  }
  if (!tally.AddDimensionsOf(report.filter) ||
      !std::ranges::all_of(report.columns, std::bind_front(&CellTally::AddDimensionsOf, &tally)))
    return {};
  uint64_t cell_count = 1;
  for (const Dimension& dimension : tally.dimensions_) {
    cell_count *= dimension.size;
    if (cell_count > std::min(kMaxCells, 16 * order_count)) return {};
  }
  tally.group_of_cell_.assign(cell_count, kUnknown);
  return tally;
}

std::optional<const Column*> CellTally::ColumnOf(const Expr& input) const {
  const Field* field = input.op == Op::kField ? schema_->Find(input.text) : nullptr;
  const Field* stored =
      field != nullptr && input.type != SqlType::kJson ? ColumnFieldOf(*field) : nullptr;
  if (stored == nullptr || stored->ignore_above != 0) return {};
  const Column* column = segment_->Find(stored->column);
  if (column != nullptr && !column->is_dense()) return {};
  return column;
}

bool CellTally::AddDimensionsOf(const Expr& expr) {
  const auto part = static_cast<TimePart>(expr.number);
  if ((expr.op == Op::kTruncate || expr.op == Op::kExtract) && part >= TimePart::kHour &&
      part != TimePart::kEpoch) {
    const Expr& time = expr.args[0];
    const bool is_local = time.op == Op::kToLocal;
    if (const std::optional<const Column*> column = ColumnOf(is_local ? time.args[0] : time))
      return *column == nullptr || AddTime(**column, is_local ? time.text : "UTC");
  }
  if (!expr.is_input())
    return std::ranges::all_of(expr.args, std::bind_front(&CellTally::AddDimensionsOf, this));
  const std::optional<const Column*> column = ColumnOf(expr);
  if (!column || *column == nullptr) return column.has_value();
  const Dimension dimension{*column, std::min((*column)->max_code(), kMaxCells) + 2};
  if (!std::ranges::contains(dimensions_, dimension)) dimensions_.push_back(dimension);
  return true;
}

// Its steps are hours or their quarters, whichever the zone's clock keeps to.
bool CellTally::AddTime(const Column& column, const std::string& zone_name) {
  const int64_t first = column.Decode(0);
  const int64_t last = column.Decode(column.max_code());
  absl::TimeZone zone;
  if (first < 0 || last - first > kHour * int64_t{kMaxCells} || last > kHighest / 2 ||
      !absl::LoadTimeZone(zone_name, &zone))
    return false;
  ZoneClock clock(zone);
  int64_t grain = kHour;
  for (int64_t time = first; time <= last && grain >= kQuarterHour;) {
    const ZoneClock::Stretch stretch = clock.StretchOf(time);
    grain = std::gcd(grain, std::gcd(stretch.offset, stretch.end <= last ? stretch.end : 0));
    time = stretch.end;
  }
  if (grain % kQuarterHour != 0) return false;
  const int shift = grain == kHour ? 2 : 0;
  const int64_t start = FloorTo(first, kHour);
  const Dimension dimension{
      &column, (static_cast<uint64_t>((last - start) / kQuarterHour) >> shift) + 2, start, shift};
  if (!std::ranges::contains(dimensions_, dimension)) dimensions_.push_back(dimension);
  return true;
}

void CellTally::FindCells(Selection orders) {
  places_.assign(orders.size(), 0);
  for (const Dimension& dimension : dimensions_) {
    const PackedInts codes = dimension.column->codes();
    const auto size = static_cast<uint32_t>(dimension.size);
    const auto refine = [orders, codes, size, cells = places_.data()](auto place_of) {
      for (size_t i = 0; i < orders.size(); ++i)
        cells[i] = (cells[i] * size) + place_of(codes[orders[i]]);
    };
    if (!dimension.start) {
      refine([](uint64_t code) { return static_cast<uint32_t>(code); });
      continue;
    }
    refine([size, shift = dimension.shift, max_code = dimension.column->max_code(),
            step = StepOf(*dimension.column),
            lead = static_cast<uint64_t>(dimension.column->Decode(0) - *dimension.start)](
               uint64_t code) {
      return code > max_code
                 ? size - 1
                 : static_cast<uint32_t>((lead + (code * step)) / kQuarterHour) >> shift;
    });
  }
}

absl::Status CellTally::LearnCells(Selection orders, OrderRows& rows, Evaluator& evaluator,
                                   GroupTable& groups) {
  std::vector<uint32_t> firsts;
  std::vector<uint32_t> cells;
  uint32_t* const group_of_cell = group_of_cell_.data();
  for (const uint32_t& cell : std::span<const uint32_t>(places_)) {
    if (group_of_cell[cell] != kUnknown) [[likely]]
      continue;
    group_of_cell[cell] = 0;
    firsts.push_back(orders[&cell - places_.data()]);
    cells.push_back(cell);
  }
  size_t next = 0;
  return rows.Feed(*segment_, firsts, evaluator, [&](Selection passed) {
    const std::vector<uint32_t> found = groups.GroupsOf(evaluator, rows, passed);
    for (size_t i = 0; i < passed.size(); ++i) {
      while (firsts[next] != passed[i]) ++next;
      group_of_cell[cells[next]] = found[i] + 1;
    }
    return groups.CheckSize();
  });
}

void CellTally::Tally(size_t measure, Selection orders, GroupTable& groups) {
  constexpr uint64_t kOne = uint64_t{1} << kSumBits;
  const Column* column = measured_[measure].value_or(nullptr);
  tallies_.assign((size_t{groups.size()} + 1) * kLanes, 0);
  uint64_t* const tallies = tallies_.data();
  const std::span<const uint32_t> places = places_;
  if (!measured_[measure]) {
    for (const uint32_t place : places) tallies[place] += kOne;
  } else if (column != nullptr) {
    const PackedInts codes = column->codes();
    const uint64_t max_code = column->max_code();
    for (size_t i = 0; i < orders.size(); ++i) {
      const uint64_t code = codes[orders[i]];
      tallies[places[i]] += code > max_code ? 0 : kOne + code;
    }
  }
  for (uint32_t group = 0; group < groups.size(); ++group) {
    const uint64_t* lanes = tallies + ((size_t{group} + 1) * kLanes);
    const uint64_t tally = std::accumulate(lanes, lanes + kLanes, uint64_t{0});
    if (tally == 0) continue;
    const auto count = static_cast<int64_t>(tally / kOne);
    groups.AddTally(group, measure, count,
                    column != nullptr ? (Datum{count} * column->Decode(0)) +
                                            (Datum{tally % kOne} * StepOf(*column))
                                      : 0);
  }
}

absl::Status CellTally::Add(Selection orders, OrderRows& rows, Evaluator& evaluator,
                            GroupTable& groups) {
  FindCells(orders);
  RETURN_IF_ERROR(LearnCells(orders, rows, evaluator, groups));
  const uint32_t* const group_of_cell = group_of_cell_.data();
  for (uint32_t i = 0; uint32_t& place : places_)
    place = (group_of_cell[place] * kLanes) + (i++ % kLanes);
  for (size_t measure = 0; measure < measured_.size(); ++measure) Tally(measure, orders, groups);
  return absl::OkStatus();
}

}  // namespace ordex
