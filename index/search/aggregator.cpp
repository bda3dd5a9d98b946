#include "index/search/aggregator.h"

#include <algorithm>

#include "index/search/keyed_rows.h"

namespace ordex {
namespace {

using Kind = Aggregation::Kind;

// Up to here, a vector pass for each value beats looking at each row.
constexpr uint64_t kMaxVectorPasses = 16;

using Rows = Aggregator::Rows;

// Each pair of a key and a row that has it, sorted by key.
template <typename KeyOf>
std::vector<KeyedRow<int64_t>> KeysOf(const Column& column, const Rows& rows, bool with_repeats,
                                      KeyOf key_of) {
  std::vector<KeyedRow<int64_t>> entries;
  entries.reserve(rows.Count());
  rows.ForEach([&](uint32_t row) {
    const Span span = column.Entries(row);
    for (uint32_t entry = span.begin; entry < span.end; ++entry)
      entries.push_back({key_of(column.ValueAt(entry)), row});
  });
  SortByKey(entries);
  if (!with_repeats) entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
  return entries;
}

void AddValue(int64_t value, uint64_t times, bool is_float, Aggregate& result) {
  result.value_count += times;
  result.min = std::min(result.min, value);
  result.max = std::max(result.max, value);
  if (is_float) {
    result.float_sum += static_cast<long double>(FromSortableBits(value)) * times;
  } else {
    result.integer_sum += static_cast<__int128>(value) * times;
  }
}

}  // namespace

void Aggregator::CollectMetric(const Aggregation& aggregation, const Column& column,
                               const Rows& rows, Aggregate& result) {
  const bool is_float = aggregation.column.kind == ValueKind::kFloat;
  if (aggregation.kind == Kind::kTextLengths) {
    uint64_t sum = 0;
    uint64_t count = 0;
    rows.ForEach([&](uint32_t row) {
      sum += column.LengthOf(row);
      count += column.LengthOf(row) > 0 ? 1 : 0;
    });
    result.integer_sum += sum;
    result.value_count += count;
  } else if (HasTerms(aggregation.column.kind)) {  // A row's repeated terms count once.
    result.value_count += KeysOf(column, rows, false, std::identity()).size();
  } else if ((aggregation.kind == Kind::kSum || aggregation.kind == Kind::kAverage) && !is_float &&
             column.is_dense() && !column.has_gaps()) {
    __int128 sum = 0;
    rows.ForEach([&](uint32_t row) { sum += column.ValueAt(row); });
    result.integer_sum += sum;
    result.value_count += rows.Count();
  } else {
    rows.ForEach([&](uint32_t row) {
      const Span entries = column.Entries(row);
      for (uint32_t entry = entries.begin; entry < entries.end; ++entry)
        AddValue(column.ValueAt(entry), 1, is_float, result);
    });
  }
}

absl::Status CheckGroupCount(size_t count) {
  if (count <= kMaxGroups) return absl::OkStatus();
  return Error(
      Fault::kTooManyBuckets,
      "the aggregations meet more than {} groups or distinct values on one shard; narrow the query",
      kMaxGroups);
}

void Aggregator::Run(const Aggregation& aggregation, const Segment& segment, bool in_time_order,
                     Aggregate& result) {
  Collect({&aggregation, 1}, {segment.level(), &window_, {}, in_time_order}, {&result, 1});
}

void Aggregator::Collect(std::span<const Aggregation> aggregations, const Rows& rows,
                         std::span<Aggregate> results) {
  for (size_t i = 0; i < aggregations.size(); ++i) {
    const Aggregation& aggregation = aggregations[i];
    const size_t groups_before = group_count_;
    switch (aggregation.kind) {
      case Kind::kFilters: CollectFilters(aggregation, rows, results[i]); break;
      case Kind::kLevel: ChangeLevel(aggregation, rows, results[i]); break;
      case Kind::kTopHits: CollectHits(aggregation, rows, results[i]); break;
      default: CollectValues(aggregation, rows, results[i]);
    }
    // Its pages go on for ever, so only those groups count that it still has.
    if (aggregation.is_paged && group_count_ <= kMaxGroups &&
        results[i].KeepFirstPage(aggregation) > 0)
      group_count_ = groups_before;
  }
}

void Aggregator::Fill(const Aggregation& aggregation, Value key, const Rows& rows,
                      Aggregate& result) {
  const size_t count = rows.Count();
  if (count == 0 || group_count_ > kMaxGroups) return;
  if (aggregation.first_key && (aggregation.order[0].descending ? *aggregation.first_key < key
                                                                : key < *aggregation.first_key))
    return;
  Bucket& bucket = result.BucketFor(std::move(key), aggregation);
  if (bucket.count == 0) group_count_ += std::max<size_t>(aggregation.children.size(), 1);
  bucket.count += count;
  Collect(aggregation.children, rows, bucket.children);
}

void Aggregator::CollectValues(const Aggregation& aggregation, const Rows& rows,
                               Aggregate& result) {
  const Column* column = rows.level.Find(aggregation.column);
  if (aggregation.missing.index() != 0 || aggregation.keeps_missing)
    CollectMissing(aggregation, column, rows, result);
  if (column == nullptr) return;
  if (aggregation.kind > Kind::kPercentiles) {
    CollectMetric(aggregation, *column, rows, result);
  } else if (rows.set != nullptr && rows.in_time_order &&
             aggregation.kind == Kind::kDateHistogram &&
             aggregation.column == rows.level.segment().time_ref()) {
    SplitByTime(aggregation, *column, rows, result);
  } else if (rows.set != nullptr && !aggregation.is_histogram() && column->is_dense() &&
             column->max_code() < kMaxVectorPasses) {
    ScanForEachValue(aggregation, *column, rows, result);
  } else {
    GroupRows(aggregation, *column, rows, result);
  }
}

void Aggregator::CollectMissing(const Aggregation& aggregation, const Column* column,
                                const Rows& rows, Aggregate& result) {
  std::vector<uint32_t> lacking;
  rows.ForEach([&](uint32_t row) {
    if (column == nullptr || column->Entries(row).empty()) lacking.push_back(row);
  });
  if (lacking.empty()) return;
  const auto* number = std::get_if<int64_t>(&aggregation.missing);
  if (aggregation.kind > Kind::kPercentiles) {
    AddValue(number != nullptr ? *number : 0, lacking.size(),
             aggregation.column.kind == ValueKind::kFloat, result);
  } else {
    Fill(aggregation,
         number != nullptr && aggregation.is_histogram() ? aggregation.FloorOf(*number)
                                                         : aggregation.missing,
         {rows.level, nullptr, lacking}, result);
  }
}

// Each bucket is a stretch of the run, found by binary search.
void Aggregator::SplitByTime(const Aggregation& aggregation, const Column& times, const Rows& rows,
                             Aggregate& result) {
  for (Span left = rows.set->window(); !left.empty();) {
    const int64_t newest = times.FirstOr(left.begin, kLowest);
    if (newest == kLowest) return;
    const int64_t start = aggregation.FloorOf(newest);
    const uint32_t end =
        PartitionPoint(left, [&](uint32_t row) { return times.FirstOr(row, kLowest) >= start; });
    const RowSet stretch(*rows.set, {left.begin, end});
    Fill(aggregation, start, {rows.level, &stretch, {}, true}, result);
    left.begin = end;
  }
}

void Aggregator::ScanForEachValue(const Aggregation& aggregation, const Column& column,
                                  const Rows& rows, Aggregate& result) {
  for (uint64_t code = 0; code <= column.max_code(); ++code) {
    RowSet equal = *rows.set;
    column.KeepRows(equal, Column::CodeRange{code, code});
    Fill(aggregation, column.Materialize(column.Decode(code)),
         {rows.level, &equal, {}, rows.in_time_order}, result);
  }
}

void Aggregator::GroupRows(const Aggregation& aggregation, const Column& column, const Rows& rows,
                           Aggregate& result) {
  // Neighbouring rows have nearby dates, so the last bucket usually serves again.
  int64_t start = 0;
  int64_t known_up_to = -1;
  std::map<int64_t, int64_t> starts;  // Of the buckets so far, by their last moments.
  const auto bucket_of = [&](int64_t value) {
    if (aggregation.kind == Kind::kHistogram) return aggregation.FloorOf(value);
    if (value < start || value > known_up_to) {
      auto known = starts.lower_bound(value);
      if (known == starts.end() || value < known->second) {
        start = aggregation.FloorOf(value);
        known = starts.emplace(aggregation.KeyAfter(start) - 1, start).first;
      }
      std::tie(known_up_to, start) = *known;
    }
    return start;
  };
  const std::vector<KeyedRow<int64_t>> entries =
      aggregation.is_histogram()
          ? KeysOf(column, rows, false, bucket_of)
          : KeysOf(column, rows, aggregation.kind == Kind::kPercentiles, std::identity());
  std::vector<uint32_t> group;
  for (size_t i = 0; i < entries.size(); ++i) {
    group.push_back(entries[i].row);
    if (i + 1 < entries.size() && entries[i + 1].key == entries[i].key) continue;
    Fill(aggregation, column.Materialize(entries[i].key), {rows.level, nullptr, group}, result);
    group.clear();
  }
}

}  // namespace ordex
