#include "migration/tables/order_assembler.h"

#include <algorithm>

#include "base/text.h"
#include "base/timestamp.h"

namespace ordex {
namespace {

constexpr size_t kMerchantPlace = 0;
constexpr size_t kIdPlace = 1;
constexpr size_t kTimePlace = 2;

std::string_view Unquoted(std::string_view json) { return json.substr(1, json.size() - 2); }

bool IsEarlier(std::string_view a, std::string_view b) {
  return a != b && ParseTimestamp(Unquoted(a))->millis < ParseTimestamp(Unquoted(b))->millis;
}

}  // namespace

absl::Status OrderAssembler::Assemble(std::span<const TableRow> rows, const Hooks& hooks) {
  cells_.clear();
  rows_.clear();
  for (auto [table, cells] : rows) {
    Row& row = rows_.emplace_back(Row{table, OriginOf(cells), cells_.size()});
    while (!cells.empty()) cells_.push_back(TakeCell(cells));
    if (splitter_ && table == splitter_->place) row.merchant = CellIn(row, splitter_->cell);
  }
  // Shorter keys first, so that line 9 comes before line 10.
  std::ranges::sort(rows_, {}, [this](const Row& row) {
    return std::tuple(row.table, CellIn(row, kKeyCell).size(), CellIn(row, kKeyCell),
                      row.origin.bits);
  });
  DropReplaced(rows_, true, hooks);
  if (rows_.empty()) return absl::OkStatus();
  const std::vector<Table>& tables = pipeline_->tables;
  const std::string_view key = CellIn(rows_[0], kOrderCell);
  if (rows_[0].table != 0) {
    for (const Row& row : rows_)
      hooks.on_reject(row.origin, Error(Fault::kNotFound, "{} has no good row for the order {}",
                                        tables[0].name, Quoted(key)));
    return absl::OkStatus();
  }
  if (!splitter_) return MakeOrder("", hooks);

  const size_t splitting = splitter_->place;
  if (std::ranges::count(rows_, splitting, &Row::table) == 0) {
    hooks.on_reject(rows_[0].origin,
                    Error(Fault::kNotFound, "the order {} has no rows in {}, and so no merchant",
                          Quoted(key), tables[splitting].name));
    return absl::OkStatus();
  }
  const auto by_merchant = [](const Row& a, const Row& b) { return a.merchant < b.merchant; };
  if (!std::ranges::is_sorted(rows_, by_merchant)) std::ranges::stable_sort(rows_, by_merchant);
  std::string_view last;
  for (const Row& row : rows_) {
    if (row.table == splitting && row.merchant.empty()) {
      hooks.on_reject(row.origin,
                      Error(Fault::kBadDocument, "merchant_id: this line of the order {} has none",
                            Quoted(key)));
    } else if (std::exchange(last, row.merchant) != row.merchant) {
      RETURN_IF_ERROR(MakeOrder(row.merchant, hooks));
    }
  }
  return absl::OkStatus();
}

bool OrderAssembler::HasLine(const Row& row) const {
  return std::ranges::any_of(plans_[row.table].for_line,
                             [&](Use use) { return !CellIn(row, use.cell).empty(); });
}

// Keeps the last of those with one key, or the very last.
void OrderAssembler::DropReplaced(std::vector<Row>& rows, bool by_key, const Hooks& hooks) const {
  size_t kept = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    const bool is_replaced = i + 1 < rows.size() && rows[i + 1].table == row.table &&
                             (!by_key || (!CellIn(row, kKeyCell).empty() &&
                                          CellIn(row, kKeyCell) == CellIn(rows[i + 1], kKeyCell)));
    if (!is_replaced) {
      rows[kept++] = row;
      continue;
    }
    const auto own_cells = [this](const Row& of) {
      return std::span(cells_).subspan(of.first_cell + 1,
                                       pipeline_->tables[of.table].cell_count() - 1);
    };
    if (!std::ranges::equal(own_cells(row), own_cells(rows[i + 1])))
      hooks.on_reject(row.origin, MakeError(Fault::kConflict, ReplacedBy(rows[i + 1].origin)));
  }
  rows.resize(kept);
}

// Requires: `rows_` are in order of merchant.
absl::Status OrderAssembler::MakeOrder(std::string_view merchant, const Hooks& hooks) {
  own_rows_.clear();
  for (const Row& row : std::ranges::equal_range(rows_, std::string_view(), {}, &Row::merchant)) {
    if (!splitter_ || row.table != splitter_->place) own_rows_.push_back(row);
  }
  if (splitter_)
    std::ranges::copy(std::ranges::equal_range(rows_, merchant, {}, &Row::merchant),
                      std::back_inserter(own_rows_));
  if (pipeline_->tables[0].role == Table::Role::kLines &&
      std::ranges::none_of(own_rows_, [this](const Row& row) { return HasLine(row); }))
    DropReplaced(own_rows_, false, hooks);

  values_.assign(order_.size(), {});
  for (const Row& row : own_rows_) TakeFields(row);
  for (size_t table = 0; table < plans_.size(); ++table) {
    if (!plans_[table].for_line.empty()) FoldLines(table, hooks);
  }
  absl::Status status = CheckOrder();
  for (size_t i = 0; i < sums_.size(); ++i) status.Update(AddUp(pipeline_->totals[i], sums_[i]));
  if (!status.ok()) {
    hooks.on_reject(own_rows_[0].origin, status);
    return absl::OkStatus();
  }
  json_.clear();
  order_.Write(values_, json_);
  return hooks.on_order({values_[kMerchantPlace], values_[kIdPlace], json_, own_rows_[0].origin});
}

void OrderAssembler::TakeFields(const Row& row) {
  for (const auto [cell, place] : plans_[row.table].for_order) {
    const std::string_view value = CellIn(row, cell);
    if (values_[place].empty() ||
        (place == kTimePlace && !value.empty() && IsEarlier(value, values_[place])))
      values_[place] = value;
  }
}

void OrderAssembler::FoldLines(size_t table, const Hooks& hooks) {
  Plan& plan = plans_[table];
  const uint32_t cap = pipeline_->tables[table].max_rows;
  plan.array.clear();
  uint32_t count = 0;
  for (const Row& row : own_rows_) {
    if (row.table != table || !HasLine(row)) continue;
    if (++count > cap) {
      hooks.on_reject(row.origin,
                      Error(Fault::kTooLarge,
                            "the order {} has more than max_rows = {} lines in {}; this one only "
                            "counts in its totals",
                            Quoted(CellIn(row, kOrderCell)), cap, pipeline_->tables[table].into));
      continue;
    }
    line_values_.assign(plan.line.size(), {});
    for (const auto [cell, place] : plan.for_line) {
      if (line_values_[place].empty()) line_values_[place] = CellIn(row, cell);
    }
    plan.line.Write(line_values_, plan.array += count == 1 ? '[' : ',');
  }
  if (count > 0) values_[plan.array_place] = plan.array += ']';
}

absl::Status OrderAssembler::AddUp(const Total& total, Sum& sum) {
  if (!values_[sum.place].empty()) return absl::OkStatus();
  int64_t result = 0;
  bool has_value = !sum.value_cell;
  for (const Row& row : own_rows_) {
    if (row.table != total.table || (sum.value_cell && CellIn(row, *sum.value_cell).empty()))
      continue;
    const auto number_in = [&](std::optional<size_t> cell) {
      return cell ? ParseNumber<int64_t>(CellIn(row, *cell)).value_or(1) : 1;
    };
    int64_t part = 0;
    if (__builtin_mul_overflow(number_in(sum.value_cell), number_in(sum.factor_cell), &part) ||
        __builtin_add_overflow(result, part, &result))
      return Error(Fault::kBadDocument, "{}: the total is too large", total.path);
    has_value = true;
  }
  if (has_value) values_[sum.place] = sum.json = std::to_string(result);
  return absl::OkStatus();
}

absl::Status OrderAssembler::CheckOrder() const {
  for (const auto& [place, name] : {std::pair(kMerchantPlace, "merchant_id"),
                                    {kIdPlace, "order_id"},
                                    {kTimePlace, "created_at"}}) {
    if (values_[place].empty())
      return Error(Fault::kBadDocument, "{}: every order needs this field", name);
  }
  if (!assumes_cents_ || currency_place_ == SIZE_MAX || values_[currency_place_].size() < 2)
    return absl::OkStatus();
  return CheckHasCents(Unquoted(values_[currency_place_]));
}

}  // namespace ordex
