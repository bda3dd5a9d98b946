#include "index/search/best_hits.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ordex {
namespace {

int64_t Combine(const SortKey& key, const Column& column, Span entries) {
  const bool is_float = key.column.kind == ValueKind::kFloat;
  std::vector<long double> values;
  for (uint32_t entry = entries.begin; entry < entries.end; ++entry)
    values.push_back(NumberOf(key.column.kind, column.ValueAt(entry)));
  std::ranges::sort(values);
  long double result = std::reduce(values.begin(), values.end());
  if (key.mode == SortKey::Mode::kAverage) result /= values.size();
  if (key.mode == SortKey::Mode::kMedian)
    result = (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
  if (is_float)
    return SortableBits(key.type == FieldType::kFloat || key.type == FieldType::kHalfFloat
                            ? static_cast<float>(result)
                            : static_cast<double>(result));
  return static_cast<int64_t>(
      std::clamp<long double>(std::floor(result + 0.5L), kLowest, kHighest));
}

}  // namespace

RowSorter::RowSorter(const std::vector<SortKey>& keys, const Level& level, int64_t first_place)
    : keys_(keys), level_(level), first_place_(first_place) {
  for (const SortKey& key : keys)
    columns_.push_back(key.column.id < kFirstFieldColumn ? level.segment().Find(key.column)
                                                         : level.Find(key.column));
}

Value RowSorter::ValueOf(size_t key, uint32_t row, float score) const {
  const SortKey& sort = keys_[key];
  if (sort.column == kScoreColumn) return SortableBits(score);
  const uint32_t order = level_.OrderOf(row);
  if (sort.column == kPlaceColumn) return first_place_ + order;
  if (sort.column == kItemColumn) return int64_t{row - level_.RowsOf({order, order + 1}).begin};
  const Column* column = columns_[key];
  const Span entries = column != nullptr
                           ? column->Entries(sort.column.id < kFirstFieldColumn ? order : row)
                           : Span();
  if (entries.empty())
    return sort.missing.index() != 0 || HasTerms(sort.column.kind) ? sort.missing
                                                                   : sort.MissingNumber();
  if (sort.mode != SortKey::Mode::kOneValue) return Combine(sort, *column, entries);
  int64_t value = column->ValueAt(entries.begin);
  for (uint32_t entry = entries.begin + 1; entry < entries.end; ++entry)
    value = sort.by_largest ? std::max(value, column->ValueAt(entry))
                            : std::min(value, column->ValueAt(entry));
  return column->Materialize(value);
}

SortValues RowSorter::ValuesOf(uint32_t row, float score) const {
  SortValues values;
  for (size_t key = 0; key < keys_.size(); ++key) values.push_back(ValueOf(key, row, score));
  return values;
}

void BestHits::DropHopeless(const Level& level, RowSet& rows) const {
  const SortKey& key = request_.sort[0];
  const Column* column =
      is_full() && key.is_plain() && !HasTerms(key.column.kind) ? level.Find(key.column) : nullptr;
  if (column == nullptr || !column->is_dense() || column->has_gaps()) return;
  const int64_t worst = std::get<int64_t>(hits_.rbegin()->values[0]);
  const auto codes =
      key.descending ? column->CodesBetween(worst, kHighest) : column->CodesBetween(kLowest, worst);
  codes ? column->KeepRows(rows, *codes) : rows.Clear();
}

void BestHits::Collect(const Level& level, int64_t first_place, const RowSet& rows,
                       std::span<const float> scores) {
  const RowSorter sorter(request_.sort, level, first_place);
  const Column* groups = request_.collapse ? level.Find(*request_.collapse) : nullptr;
  const auto consider = [&](uint32_t row) {
    const float score = scores.empty() ? 0 : scores[row - rows.window().begin];
    if ((is_full() && sorter.CompareFirst(row, score, hits_.rbegin()->values) > 0) ||
        (!request_.after.empty() && sorter.CompareFirst(row, score, request_.after) < 0))
      return;
    Hit hit{sorter.ValuesOf(row, score), {&level.segment(), row}};
    if (!request_.after.empty() &&
        CompareSortValues(request_.sort, hit.values, request_.after) <= 0)
      return;
    if (request_.collapse) {
      const Span entries = groups != nullptr ? groups->Entries(row) : Span();
      hit.values.push_back(entries.empty() ? Value()
                                           : groups->Materialize(groups->ValueAt(entries.begin)));
    }
    Offer(std::move(hit));
  };
  // Chunks start small, so that the bound tightens before most rows are looked at.
  Span left = rows.window();
  for (uint32_t size = 64; !left.empty(); size *= 2) {
    RowSet chunk(rows, {left.begin, left.begin + std::min(size, left.size())});
    left.begin = chunk.window().end;
    DropHopeless(level, chunk);
    chunk.ForEach(consider);
  }
}

void BestHits::Offer(Hit hit) {
  if (!request_.collapse) {
    hits_.insert(std::move(hit));
  } else if (const auto [group, is_new] = groups_.try_emplace(hit.values.back());
             is_new || hits_.key_comp()(hit, *group->second)) {
    if (!is_new) hits_.erase(group->second);
    group->second = hits_.insert(std::move(hit));
  }
  if (hits_.size() <= request_.limit) return;
  if (request_.collapse) groups_.erase(hits_.rbegin()->values.back());
  hits_.erase(std::prev(hits_.end()));
}

}  // namespace ordex
