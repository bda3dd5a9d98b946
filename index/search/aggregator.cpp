#include "index/search/aggregator.h"

#include <algorithm>
#include <numeric>

namespace ordex {
namespace {

using Kind = Aggregation::Kind;

// Up to here, a vector pass for each value beats looking at each row.
constexpr uint64_t kMaxVectorPasses = 16;

// Some rows of one window, in ascending order: a bitmap, or a list when grouping has scattered
// them.
struct Rows {
  const RowSet* set = nullptr;
  std::span<const uint32_t> list;
  bool in_time_order = false;

  [[nodiscard]] size_t Count() const { return set != nullptr ? set->Count() : list.size(); }

  template <typename Visit>
  void ForEach(Visit visit) const {
    if (set != nullptr) return set->ForEach(visit);
    for (const uint32_t row : list) visit(row);
  }
};

struct KeyedRow {
  int64_t key;
  uint32_t row;

  auto operator<=>(const KeyedRow&) const = default;
};

// Requires: the rows ascend.
void SortByKey(std::vector<KeyedRow>& entries) {
  if (entries.empty()) return;
  const auto [lowest, highest] = std::ranges::minmax(entries, {}, &KeyedRow::key);
  const uint64_t span = static_cast<uint64_t>(highest.key) - static_cast<uint64_t>(lowest.key);
  if (span > 8 * entries.size()) return std::sort(entries.begin(), entries.end());
  std::vector<uint32_t> starts(span + 2);
  for (const KeyedRow& entry : entries) ++starts[entry.key - lowest.key + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<KeyedRow> sorted(entries.size());
  for (const KeyedRow& entry : entries) sorted[starts[entry.key - lowest.key]++] = entry;
  entries.swap(sorted);
}

class Aggregator {
 public:
  Aggregator(const Segment& segment, size_t& group_count)
      : segment_(segment), group_count_(group_count) {}

  void Collect(const std::vector<Aggregation>& aggregations, const Rows& rows,
               std::vector<Aggregate>& results) {
    for (size_t i = 0; i < aggregations.size(); ++i) {
      const Aggregation& aggregation = aggregations[i];
      const Column* column = segment_.Find(aggregation.column);
      if (!std::holds_alternative<std::monostate>(aggregation.missing)) {
        CollectMissing(aggregation, column, rows, results[i]);
      }
      if (column == nullptr) continue;
      if (!aggregation.makes_buckets()) {
        CollectMetric(aggregation, *column, rows, results[i]);
      } else if (rows.set != nullptr && rows.in_time_order &&
                 aggregation.kind == Kind::kDateHistogram &&
                 aggregation.column == segment_.time_ref()) {
        SplitByTime(aggregation, *column, rows, results[i]);
      } else if (rows.set != nullptr && aggregation.kind == Kind::kTerms && column->is_dense() &&
                 column->max_code() < kMaxVectorPasses) {
        ScanForEachValue(aggregation, *column, rows, results[i]);
      } else {
        GroupRows(aggregation, *column, rows, results[i]);
      }
    }
  }

 private:
  void Fill(const Aggregation& aggregation, Value key, const Rows& rows, Aggregate& result) {
    const size_t count = rows.Count();
    if (count == 0 || group_count_ > kMaxGroups) return;
    Bucket& bucket = result.BucketFor(std::move(key), aggregation);
    if (bucket.count == 0) group_count_ += std::max<size_t>(aggregation.children.size(), 1);
    bucket.count += count;
    Collect(aggregation.children, rows, bucket.children);
  }

  static void AddValue(int64_t value, uint64_t times, bool is_float, Aggregate& result) {
    result.value_count += times;
    result.min = std::min(result.min, value);
    result.max = std::max(result.max, value);
    if (is_float) {
      result.float_sum += static_cast<long double>(FromSortableBits(value)) * times;
    } else {
      result.integer_sum += static_cast<__int128>(value) * times;
    }
  }

  void CollectMissing(const Aggregation& aggregation, const Column* column, const Rows& rows,
                      Aggregate& result) {
    std::vector<uint32_t> lacking;
    rows.ForEach([&](uint32_t row) {
      if (column == nullptr || column->Entries(row).empty()) lacking.push_back(row);
    });
    if (lacking.empty()) return;
    const auto* number = std::get_if<int64_t>(&aggregation.missing);
    if (aggregation.kind == Kind::kDateHistogram) {
      Fill(aggregation, aggregation.rounding.Floor(*number), {.list = lacking}, result);
    } else if (aggregation.kind == Kind::kTerms) {
      Fill(aggregation, aggregation.missing, {.list = lacking}, result);
    } else {
      AddValue(number != nullptr ? *number : 0, lacking.size(),
               aggregation.column.kind == ValueKind::kFloat, result);
    }
  }

  static void CollectMetric(const Aggregation& aggregation, const Column& column, const Rows& rows,
                            Aggregate& result) {
    const bool is_float = aggregation.column.kind == ValueKind::kFloat;
    if (HasTerms(aggregation.column.kind)) {  // A row's repeated terms count once.
      result.value_count += DistinctKeys(column, rows, std::identity()).size();
    } else if ((aggregation.kind == Kind::kSum || aggregation.kind == Kind::kAverage) &&
               !is_float && column.is_dense() && !column.has_gaps()) {
      __int128 sum = 0;
      rows.ForEach([&](uint32_t row) { sum += column.ValueAt(row); });
      result.integer_sum += sum;
      result.value_count += rows.Count();
    } else {
      rows.ForEach([&](uint32_t row) {
        const Span entries = column.Entries(row);
        for (uint32_t entry = entries.begin; entry < entries.end; ++entry) {
          AddValue(column.ValueAt(entry), 1, is_float, result);
        }
      });
    }
  }

  // Each bucket is a stretch of the run, found by binary search.
  void SplitByTime(const Aggregation& aggregation, const Column& times, const Rows& rows,
                   Aggregate& result) {
    for (Span left = rows.set->window(); !left.empty();) {
      const int64_t newest = times.FirstOr(left.begin, kLowest);
      if (newest == kLowest) return;
      const int64_t start = aggregation.rounding.Floor(newest);
      const uint32_t end =
          PartitionPoint(left, [&](uint32_t row) { return times.FirstOr(row, kLowest) >= start; });
      const RowSet stretch(*rows.set, {left.begin, end});
      Fill(aggregation, start, {&stretch, {}, true}, result);
      left.begin = end;
    }
  }

  void ScanForEachValue(const Aggregation& aggregation, const Column& column, const Rows& rows,
                        Aggregate& result) {
    for (uint64_t code = 0; code <= column.max_code(); ++code) {
      RowSet equal = *rows.set;
      column.KeepRows(equal, Column::CodeRange{code, code});
      Fill(aggregation, column.Materialize(column.Decode(code)), {&equal, {}, rows.in_time_order},
           result);
    }
  }

  // Each pair of a key and a row that has it, once, sorted by key.
  template <typename KeyOf>
  static std::vector<KeyedRow> DistinctKeys(const Column& column, const Rows& rows, KeyOf key_of) {
    std::vector<KeyedRow> entries;
    entries.reserve(rows.Count());
    rows.ForEach([&](uint32_t row) {
      const Span span = column.Entries(row);
      for (uint32_t entry = span.begin; entry < span.end; ++entry)
        entries.push_back({key_of(column.ValueAt(entry)), row});
    });
    SortByKey(entries);
    entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
    return entries;
  }

  void GroupRows(const Aggregation& aggregation, const Column& column, const Rows& rows,
                 Aggregate& result) {
    // Neighbouring rows have nearby dates, so the last bucket usually serves again.
    int64_t start = 0;
    int64_t known_up_to = -1;
    const auto bucket_of = [&](int64_t time) {
      if (time < start || time > known_up_to) {
        start = aggregation.rounding.Floor(time);
        known_up_to = aggregation.rounding.Next(start) - 1;
      }
      return start;
    };
    const std::vector<KeyedRow> entries = aggregation.kind == Kind::kTerms
                                              ? DistinctKeys(column, rows, std::identity())
                                              : DistinctKeys(column, rows, bucket_of);
    std::vector<uint32_t> group;
    for (size_t i = 0; i < entries.size(); ++i) {
      group.push_back(entries[i].row);
      if (i + 1 < entries.size() && entries[i + 1].key == entries[i].key) continue;
      Fill(aggregation, column.Materialize(entries[i].key), {.list = group}, result);
      group.clear();
    }
  }

  const Segment& segment_;
  size_t& group_count_;
};

}  // namespace

absl::Status CollectAggregates(const std::vector<Aggregation>& aggregations, const Segment& segment,
                               const RowSet& rows, bool in_time_order,
                               std::vector<Aggregate>& results, size_t& group_count) {
  Aggregator(segment, group_count).Collect(aggregations, {&rows, {}, in_time_order}, results);
  if (group_count <= kMaxGroups) return absl::OkStatus();
  return Error(Fault::kTooManyBuckets,
               "the aggregations meet more than {} groups on one shard; narrow the query",
               kMaxGroups);
}

}  // namespace ordex
