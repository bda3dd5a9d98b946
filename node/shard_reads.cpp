#include "node/shard_reads.h"

#include <chrono>

#include "base/hash.h"
#include "index/search/search.h"

namespace ordex {
namespace {

using Clock = std::chrono::steady_clock;

class TimeSlice {
 public:
  // True once a millisecond has passed since it was last true.
  bool IsOver() {
    const Clock::time_point now = Clock::now();
    if (start_ == Clock::time_point()) start_ = now;
    if (now - start_ < std::chrono::milliseconds(1)) return false;
    start_ = {};
    return true;
  }

 private:
  Clock::time_point start_;
};

// Reading the clock for each order would cost a twentieth of reading the order.
constexpr size_t kRowsBetweenChecks = 128;

Future<absl::StatusOr<std::vector<StoredOrder>>> ReadRows(std::span<const RowRef> rows,
                                                          bool with_source, Executor& workers) {
  std::vector<StoredOrder> orders;
  orders.reserve(rows.size());
  // A page's orders lie far apart. Asking for them together overlaps the waits for memory.
  for (const RowRef row : rows.first(with_source ? std::min(rows.size(), kRowsBetweenChecks) : 0)) {
    const std::string_view packed = row.segment->SourceOf(row.row).bytes;
    for (const size_t line : {0, 1, 2}) __builtin_prefetch(packed.data() + (64 * line));
  }
  size_t bytes = 0;
  TimeSlice slice;
  for (const RowRef row : rows) {
    bytes += orders.emplace_back(ReadOrder(row, with_source)).source.size();
    if (bytes > kMaxFetchBytes) {
      co_return BadArgument("the orders asked for take more than {} bytes; ask for fewer",
                            kMaxFetchBytes);
    }
    if (orders.size() % kRowsBetweenChecks == 0 && slice.IsOver()) co_await ResumeOn(workers);
  }
  co_return orders;
}

class SnapshotHitReader final : public HitReader {
 public:
  SnapshotHitReader(std::shared_ptr<const Snapshot> snapshot, std::vector<RowRef> rows,
                    Executor& workers)
      : snapshot_(std::move(snapshot)), rows_(std::move(rows)), workers_(workers) {}

  Future<absl::StatusOr<std::vector<StoredOrder>>> Read(Span hits, bool with_source) override {
    return ReadRows(std::span(rows_).subspan(hits.begin, hits.size()), with_source, workers_);
  }

 private:
  std::shared_ptr<const Snapshot> snapshot_;
  std::vector<RowRef> rows_;
  Executor& workers_;
};

}  // namespace

Future<absl::StatusOr<ShardHits>> SearchSnapshot(
    std::shared_ptr<const Snapshot> snapshot, const SearchRequest& request, Executor& workers,
    std::shared_ptr<const std::atomic<bool>> abandoned) {
  Search search(*snapshot, request);
  for (TimeSlice slice; !search.done();) {
    if (slice.IsOver()) co_await ResumeOn(workers);
    if (abandoned != nullptr && *abandoned)
      co_return Error(Fault::kUnavailable, "the search was abandoned");
    CO_RETURN_IF_ERROR(search.Step());
  }
  SearchResult result = search.Finish();
  ShardHits found{.total = result.total, .aggregates = std::move(result.aggregates)};
  std::vector<RowRef> rows;
  rows.reserve(result.hits.size());
  found.hits.reserve(result.hits.size());
  for (Hit& hit : result.hits) {
    found.hits.push_back(std::move(hit.values));
    rows.push_back(hit.row);
  }
  found.reader = std::make_unique<SnapshotHitReader>(std::move(snapshot), std::move(rows), workers);
  co_return found;
}

Future<absl::StatusOr<std::vector<StoredOrder>>> GetFromSnapshot(
    std::shared_ptr<const Snapshot> snapshot, const GetRequest& request, Executor& workers) {
  std::vector<RowRef> rows;
  size_t done = 0;
  TimeSlice slice;
  for (const GetRequest::Key& key : request.keys) {
    if (!key.merchant) {
      for (const RowRef row : snapshot->FindAll(key.id)) rows.push_back(row);
    } else if (const std::optional<RowRef> row = snapshot->Find(*key.merchant, key.id)) {
      rows.push_back(*row);
    }
    if (++done % kRowsBetweenChecks == 0 && slice.IsOver()) co_await ResumeOn(workers);
  }
  co_return co_await ReadRows(rows, request.with_source, workers);
}

uint64_t DigestOf(const Snapshot& snapshot) {
  uint64_t digest = 0;
  for (const LiveSegment& live : snapshot.segments) {
    for (uint32_t row = 0; row < live.segment->row_count(); ++row) {
      if (live.IsDead(row)) continue;
      const StoredOrder order = ReadOrder({live.segment.get(), row}, true);
      digest += StableHash(fmt::format("{} {} {} {} {}{}{}", order.stamp.version, order.stamp.term,
                                       order.stamp.seq, order.merchant.size(), order.merchant,
                                       order.id, order.source));
    }
  }
  return digest;
}

bool HasMerchant(const Snapshot& snapshot, std::string_view merchant) {
  // Dead rows may count too: each order that was ever written has a live row or tombstone.
  return std::ranges::any_of(snapshot.segments, [merchant](const LiveSegment& live) {
    return live.segment->Find(kMerchantColumn)->dictionary().Find(merchant).has_value();
  });
}

}  // namespace ordex
