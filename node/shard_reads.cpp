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
    std::shared_ptr<const Snapshot> snapshot, const GetRequest& request,
    std::function<bool(RowRef)> is_hidden, Executor& workers) {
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
  auto read = ReadRows(rows, request.with_source, workers);
  CO_ASSIGN_OR_RETURN(std::vector<StoredOrder> orders, co_await read);
  for (size_t i = 0; i < rows.size(); ++i) {
    if (!is_hidden(rows[i])) continue;
    orders[i].presence = Presence::kMarker;
    orders[i].source.clear();
  }
  co_return orders;
}

uint64_t DigestOfRow(RowRef row, std::string& source) {
  const Segment& segment = *row.segment;
  segment.SourceOf(row.row).Read(source);
  uint64_t digest = (4 * static_cast<uint64_t>(segment.NumberOf(kVersionColumn, row.row))) +
                    static_cast<uint64_t>(segment.PresenceOf(row.row));
  for (const std::string_view part : {segment.MerchantOf(row.row), segment.RoutingOf(row.row),
                                      segment.IdOf(row.row), std::string_view(source)})
    digest = StableHash(part, digest);
  return digest;
}

uint64_t DigestOf(const Snapshot& snapshot) {
  uint64_t digest = 0;
  std::string source;
  for (const LiveSegment& live : snapshot.segments) {
    live.ForEachLiveRow([&](uint32_t row) {
      const Stamp stamp = live.segment->StampOf(row);
      digest += StableHash(fmt::format("{} {}", stamp.term, stamp.seq),
                           DigestOfRow({live.segment.get(), row}, source));
    });
  }
  return digest;
}

void CountLargeMerchants(const Snapshot& snapshot, ByName<uint64_t>& counts) {
  constexpr uint64_t kSamples = 16;
  std::set<std::string_view> merchants;
  for (const LiveSegment& live : snapshot.segments) {
    const uint32_t orders = live.segment->order_count();
    for (uint64_t i = 0; orders > 0 && i < kSamples; ++i)
      merchants.insert(live.segment->MerchantOf(static_cast<uint32_t>(i * orders / kSamples)));
  }
  merchants.erase("");  // That of a plain index.
  for (const std::string_view merchant : merchants) {
    uint64_t& count = counts[std::string(merchant)];
    for (const LiveSegment& live : snapshot.segments)
      count += live.CountLive(live.segment->RunOf(merchant, kLowest, kHighest));
  }
}

}  // namespace ordex
