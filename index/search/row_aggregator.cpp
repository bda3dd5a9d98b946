#include "index/search/aggregator.h"
#include "index/search/best_hits.h"
#include "index/search/matcher.h"

namespace ordex {

const std::vector<bool>& Aggregator::MatchesOf(const Query& filter, const Level& level) {
  const auto [entry, is_new] = matches_.try_emplace(&filter);
  if (!is_new) return entry->second;
  const Span all = level.RowsOf(window_.window());
  std::vector<bool>& matches = entry->second;
  matches.resize(all.size());
  const MatcherPtr matcher = BindQueries(Conjuncts(filter), level, all.size());
  for (uint32_t begin = all.begin; matcher != nullptr && begin < all.end;
       begin += RowSet::kMaxRows) {
    RowSet rows = level.above() == nullptr
                      ? window_
                      : RowSet::All({begin, std::min(all.end, begin + RowSet::kMaxRows)});
    matcher->Narrow(rows);
    rows.ForEach([&](uint32_t row) { matches[row - all.begin] = true; });
  }
  return matches;
}

void Aggregator::CollectFilters(const Aggregation& aggregation, const Rows& rows,
                                Aggregate& result) {
  const uint32_t first = rows.level.RowsOf(window_.window()).begin;
  std::vector<uint32_t> kept;
  for (int64_t key = 0; key < std::ssize(aggregation.filters); ++key) {
    const Query& filter = aggregation.filters[key];
    if (rows.set == &window_) {
      const MatcherPtr matcher =
          BindQueries(Conjuncts(filter), rows.level, window_.window().size());
      if (matcher == nullptr) continue;
      RowSet matched = window_;
      matcher->Narrow(matched);
      Fill(aggregation, key, {rows.level, &matched, {}, rows.in_time_order}, result);
      continue;
    }
    const std::vector<bool>& matches = MatchesOf(filter, rows.level);
    kept.clear();
    rows.ForEach([&](uint32_t row) {
      if (matches[row - first]) kept.push_back(row);
    });
    Fill(aggregation, key, {rows.level, nullptr, kept}, result);
  }
}

void Aggregator::ChangeLevel(const Aggregation& aggregation, const Rows& rows, Aggregate& result) {
  std::vector<uint32_t> list;
  rows.ForEach([&list](uint32_t row) { list.push_back(row); });
  const Level* level = &rows.level;
  for (uint32_t i = 0; i < aggregation.ascents; ++i, level = level->above()) {
    for (uint32_t& row : list) row = level->ParentOf(row);
    list.erase(std::unique(list.begin(), list.end()), list.end());
  }
  for (const ColumnRef nested : aggregation.descents) {
    level = &level->Below(nested);
    for (const uint32_t parent : std::exchange(list, {})) {
      for (Span items = level->ItemsOf({parent, parent + 1}); !items.empty(); ++items.begin)
        list.push_back(items.begin);
    }
  }
  Fill(aggregation, int64_t{0}, {*level, nullptr, list}, result);
}

void Aggregator::CollectHits(const Aggregation& aggregation, const Rows& rows, Aggregate& result) {
  const RowSorter sorter(aggregation.sort, rows.level);
  const size_t before = result.hits.size();
  rows.ForEach([&](uint32_t row) {
    ++result.value_count;
    const float score =
        scores_.empty() ? 0 : scores_[rows.level.OrderOf(row) - window_.window().begin];
    result.max = std::max(result.max, SortableBits(score));
    if (result.hits.size() < aggregation.size ||
        (aggregation.size > 0 && sorter.CompareFirst(row, score, result.hits.back()) <= 0))
      result.OfferHit(sorter.ValuesOf(row, score), aggregation);
  });
  group_count_ += result.hits.size() - before;
}

}  // namespace ordex
