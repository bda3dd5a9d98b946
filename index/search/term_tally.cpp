#include "index/search/term_tally.h"

#include "index/search/aggregator.h"

namespace ordex {

using Kind = Aggregation::Kind;

bool TermTally::Suits(const Aggregation& aggregation, const Snapshot& snapshot) {
  constexpr uint32_t kManyTerms = 256;
  const auto is_plain_metric = [](const Aggregation& child) {
    return child.kind >= Kind::kSum && child.kind <= Kind::kStats && child.missing.index() == 0;
  };
  return (aggregation.kind == Kind::kTerms || aggregation.kind == Kind::kCardinality) &&
         aggregation.column.kind == ValueKind::kKeyword && aggregation.missing.index() == 0 &&
         !aggregation.keeps_missing && !aggregation.is_paged &&
         std::ranges::all_of(aggregation.children, is_plain_metric) &&
         std::ranges::any_of(snapshot.segments, [&aggregation](const LiveSegment& live) {
           const Column* column = live.segment->Find(aggregation.column);
           return column != nullptr && column->dictionary().size() >= kManyTerms;
         });
}

void TermTally::Add(const Segment& segment, const RowSet& rows) {
  const Column* column = segment.Find(aggregation_.column);
  if (column == nullptr) return;
  if (lists_.empty() || lists_.back().segment != &segment) lists_.push_back({&segment, column});
  std::vector<KeyedRow<uint32_t>>& entries = lists_.back().entries;
  rows.ForEach([&](uint32_t row) {
    for (Span span = column->Entries(row); !span.empty(); ++span.begin)
      entries.push_back({static_cast<uint32_t>(column->codes()[span.begin]), row});
  });
}

void TermTally::Join(TermTally& other) {
  std::ranges::move(other.lists_, std::back_inserter(lists_));
}

void TermTally::List::ReadTerm() {
  const auto [prefix, rest] = column->dictionary().PartsOf(entries[next].key);
  term.assign(prefix).append(rest);
}

void TermTally::Sort(List& list) const {
  SortByKey(list.entries);
  list.entries.erase(std::unique(list.entries.begin(), list.entries.end()), list.entries.end());
  for (const Aggregation& metric : aggregation_.children)
    list.metric_columns.push_back(list.segment->Find(metric.column));
  list.ReadTerm();
}

void TermTally::TakeGroup() {
  auto& term = std::get<std::string>(bucket_.key);
  term = std::ranges::min_element(lists_, {}, &List::term)->term;
  bucket_.count = 0;
  for (Aggregate& metric : bucket_.children) metric = {};
  bool has_ended = false;
  for (List& list : lists_) {
    if (list.term != term) continue;
    rows_.clear();
    for (const uint32_t key = list.entries[list.next].key;
         list.next < list.entries.size() && list.entries[list.next].key == key; ++list.next) {
      rows_.push_back(list.entries[list.next].row);
      // The rows of a term lie all over the segment.
      const uint32_t ahead = list.entries[std::min(list.next + 16, list.entries.size() - 1)].row;
      for (const Column* column : list.metric_columns) {
        if (column != nullptr && column->is_dense())
          __builtin_prefetch(column->codes().address(ahead));
      }
    }
    bucket_.count += rows_.size();
    for (size_t i = 0; i < list.metric_columns.size(); ++i) {
      if (const Column* column = list.metric_columns[i])
        Aggregator::CollectMetric(aggregation_.children[i], *column,
                                  {list.segment->level(), nullptr, rows_}, bucket_.children[i]);
    }
    has_ended |= list.next == list.entries.size();
    if (list.next < list.entries.size()) list.ReadTerm();
  }
  if (has_ended)
    std::erase_if(lists_, [](const List& list) { return list.next == list.entries.size(); });
}

void TermTally::Keep(Aggregate& result, size_t& group_count) {
  std::vector<Bucket>& kept = result.buckets;
  const auto precedes = [this](const Bucket& a, const Bucket& b) {
    return BucketPrecedes(aggregation_, a, b);
  };
  if (aggregation_.is_final && aggregation_.kind == Kind::kCardinality) {
    ++result.value_count;
  } else if (!aggregation_.is_final || kept.size() < aggregation_.size) {
    group_count += std::max<size_t>(aggregation_.children.size(), 1);
    if (!aggregation_.is_final) result.positions.emplace(bucket_.key, kept.size());
    kept.push_back(bucket_);
    if (aggregation_.is_final) std::ranges::push_heap(kept, precedes);  // The worst is on top.
  } else {
    if (precedes(bucket_, kept.front())) {
      std::ranges::pop_heap(kept, precedes);
      std::swap(bucket_, kept.back());
      std::ranges::push_heap(kept, precedes);
    }
    result.value_count += bucket_.count;
  }
}

bool TermTally::Conclude(Aggregate& result, size_t& group_count) {
  constexpr uint64_t kRowsAtATime = 10'000;  // About half a millisecond's worth.
  if (sorted_count_ == 0) {
    std::erase_if(lists_, [](const List& list) { return list.entries.empty(); });
    bucket_ = {std::string(), 0, std::vector<Aggregate>(aggregation_.children.size())};
  }
  if (sorted_count_ < lists_.size()) {
    Sort(lists_[sorted_count_++]);
    return false;
  }
  for (uint64_t rows = 0; rows < kRowsAtATime && !lists_.empty();) {
    TakeGroup();
    rows += bucket_.count;
    Keep(result, group_count);
  }
  return lists_.empty();
}

}  // namespace ordex
