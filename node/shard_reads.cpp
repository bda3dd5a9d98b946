#include "node/shard_reads.h"

#include "index/report/report_run.h"
#include "index/search/search.h"
#include "index/store/changed_rows.h"
#include "node/slicer.h"

namespace ordex {
namespace {

// Reading the clock for each order would cost a twentieth of reading the order.
constexpr size_t kRowsBetweenChecks = 128;
constexpr size_t kMaxScanBytes = size_t{128} << 10;
constexpr size_t kMaxChangesBytes = size_t{8} << 20;

Future<absl::StatusOr<std::vector<StoredOrder>>> ReadRows(const ReadScope& scope,
                                                          std::span<const RowRef> rows,
                                                          bool with_source) {
  std::vector<StoredOrder> orders;
  orders.reserve(rows.size());
  // A page's orders lie far apart. Asking for them together overlaps the waits for memory.
  for (const RowRef row : rows.first(with_source ? std::min(rows.size(), kRowsBetweenChecks) : 0)) {
    const std::string_view packed = row.segment->SourceOf(row.row).bytes;
    for (const size_t line : {0, 1, 2}) __builtin_prefetch(packed.data() + (64 * line));
  }
  size_t bytes = 0;
  std::optional<Slicer> slicer;
  if (rows.size() > kRowsBetweenChecks) slicer.emplace(scope);
  for (const RowRef row : rows) {
    if (slicer && orders.size() % kRowsBetweenChecks == 0 && slicer->IsDue())
      CO_RETURN_IF_ERROR(co_await slicer->Yield(false));
    bytes += orders.emplace_back(ReadOrder(row, with_source)).source.size();
    if (bytes > kMaxFetchBytes)
      co_return BadArgument("the orders asked for take more than {} bytes; ask for fewer",
                            kMaxFetchBytes);
  }
  co_return orders;
}

Future<absl::Status> Help(const ReadScope& scope, Search& helper) {
  Slicer slicer(scope);
  CO_RETURN_IF_ERROR(co_await slicer.Yield(false));
  while (!helper.done()) {
    if (slicer.IsDue()) CO_RETURN_IF_ERROR(co_await slicer.Yield(false));
    CO_RETURN_IF_ERROR(helper.Step());
  }
  co_return absl::OkStatus();
}

// Once it has proved heavy it gets one more helper after each slice, while there are threads to
// spare. For a lighter one, waking them costs more than they save.
Future<absl::StatusOr<SearchResult>> RunSearch(const ReadScope& scope, Search& search) {
  constexpr int kSlicesAlone = 3;
  int slice_count = 0;
  std::vector<std::unique_ptr<Search>> helpers;
  std::vector<Future<absl::Status>> helping;
  absl::Status status;
  Slicer slicer(scope);
  while (!search.done() && status.ok()) {
    if (!slicer.IsDue()) {
      status = search.Step();
      continue;
    }
    status = co_await slicer.Yield(true);
    if (!status.ok() || ++slice_count < kSlicesAlone || helpers.size() + 1 >= CoreCount() ||
        !scope.pool.HasThreadToSpare(scope.target.tenant))
      continue;
    if (std::unique_ptr<Search> helper = search.MakeHelper())
      helping.push_back(Help(scope, *helpers.emplace_back(std::move(helper))));
  }
  for (Future<absl::Status>& help : helping) status.Update(co_await help);
  CO_RETURN_IF_ERROR(status);
  for (const std::unique_ptr<Search>& helper : helpers) CO_RETURN_IF_ERROR(search.Join(*helper));
  while (true) {
    CO_ASSIGN_OR_RETURN(const bool is_over, search.Conclude());
    if (is_over) co_return search.Finish();
    if (slicer.IsDue()) CO_RETURN_IF_ERROR(co_await slicer.Yield(false));
  }
}

void GiveReport(const ReadScope& scope, const SearchRequest& request, JoinTables joins,
                Search& search) {
  if (request.report != nullptr && request.report->scan)
    search.SetReport(
        std::make_unique<ReportRun>(*request.report->scan, *scope.schema, std::move(joins)));
}

class PageReader final : public HitReader {
 public:
  PageReader(ReadScope scope, std::vector<RowRef> rows)
      : scope_(std::move(scope)), rows_(std::move(rows)) {}

  Future<absl::StatusOr<std::vector<StoredOrder>>> Read(Span hits, bool with_source) override {
    return ReadRows(scope_, std::span(rows_).subspan(hits.begin, hits.size()), with_source);
  }

 private:
  ReadScope scope_;
  std::vector<RowRef> rows_;
};

class ScanReader final : public HitReader {
 public:
  ScanReader(ReadScope scope, SearchRequest request)
      : scope_(std::move(scope)),
        request_(std::move(request)),
        search_(*scope_.snapshot, request_) {
    GiveReport(scope_, request_, {}, search_);
  }

  Future<absl::StatusOr<std::vector<StoredOrder>>> Read(Span hits, bool with_source) override {
    Slicer slicer(scope_);
    CO_RETURN_IF_ERROR(co_await slicer.Yield(false));
    std::vector<StoredOrder> orders;
    std::vector<RowRef>& rows = search_.scanned_rows();
    for (size_t bytes = 0; orders.size() < hits.size() && bytes < kMaxScanBytes &&
                           !(rows.empty() && search_.done());) {
      if (rows.empty()) {
        if (slicer.IsDue()) CO_RETURN_IF_ERROR(co_await slicer.Yield(false));
        CO_RETURN_IF_ERROR(search_.Step());
      } else {
        bytes += orders.emplace_back(ReadOrder(rows.back(), with_source)).source.size();
        rows.pop_back();
      }
    }
    co_return orders;
  }

 private:
  ReadScope scope_;
  SearchRequest request_;
  Search search_;
};

}  // namespace

Future<absl::StatusOr<ShardHits>> SearchSnapshot(ReadScope scope, const SearchRequest& request,
                                                 JoinTables joins) {
  ShardHits found{.position = {.seq = scope.snapshot->seq}};
  if (request.is_scan) {
    CO_RETURN_IF_ERROR(scope.pool.Admit(scope.target.tenant));
    found.reader = std::make_unique<ScanReader>(std::move(scope), request);
    co_return found;
  }
  Search search(*scope.snapshot, request, scope.first_place);
  GiveReport(scope, request, std::move(joins), search);
  CO_ASSIGN_OR_RETURN(SearchResult result, co_await RunSearch(scope, search));
  found.total = result.total;
  found.report = std::move(result.report);
  found.max_score = result.max_score;
  found.aggregates = std::move(result.aggregates);
  std::vector<RowRef> rows;
  rows.reserve(result.hits.size());
  found.hits.reserve(result.hits.size());
  for (Hit& hit : result.hits) {
    found.hits.push_back(std::move(hit.values));
    rows.push_back(hit.row);
  }
  found.reader = std::make_unique<PageReader>(std::move(scope), std::move(rows));
  co_return found;
}

Future<absl::StatusOr<std::vector<StoredOrder>>> GetFromSnapshot(
    ReadScope scope, const GetRequest& request, std::function<bool(RowRef)> is_hidden) {
  std::vector<RowRef> rows;
  size_t done = 0;
  Slicer slicer(scope);
  for (const GetRequest::Key& key : request.keys) {
    if (!key.merchant) {
      for (const RowRef row : scope.snapshot->FindAll(key.id)) rows.push_back(row);
    } else if (const std::optional<RowRef> row = scope.snapshot->Find(*key.merchant, key.id)) {
      rows.push_back(*row);
    }
    if (++done % kRowsBetweenChecks == 0 && slicer.IsDue())
      CO_RETURN_IF_ERROR(co_await slicer.Yield(true));
  }
  auto read = ReadRows(scope, rows, request.with_source);
  CO_ASSIGN_OR_RETURN(std::vector<StoredOrder> orders, co_await read);
  for (size_t i = 0; i < rows.size(); ++i) {
    if (!is_hidden(rows[i])) continue;
    orders[i].presence = Presence::kMarker;
    orders[i].source.clear();
  }
  co_return orders;
}

Future<absl::StatusOr<ChangesPage>> ReadChangesOf(ReadScope scope, const ChangesRequest& request,
                                                  int64_t staging_move) {
  ChangesPage page{.next = request.after};
  FeedPosition& next = page.next;
  if (next.move != 0 && next.move != staging_move) next = {.seq = next.rewind_seq};
  if (next.move == 0 && staging_move != 0) next = {next.seq, staging_move, next.seq};
  if (next.seq >= scope.snapshot->seq) co_return page;

  Slicer slicer(scope);
  CO_RETURN_IF_ERROR(co_await slicer.Yield(true));
  std::vector<RowRef> rows;
  size_t bytes = 0;
  // A marker is not a change: the order's new shard reports it.
  for (const auto& [seq, row] : RowsChangedAfter(
           *scope.snapshot, next.seq, size_t{request.limit} + 1, {request.merchants, false})) {
    page.has_more = rows.size() == request.limit || bytes >= kMaxChangesBytes;
    if (page.has_more) break;
    rows.push_back(row);
    bytes += row.segment->SourceOf(row.row).size();
    next.seq = seq;
  }
  if (!page.has_more) next.seq = scope.snapshot->seq;
  auto read = ReadRows(scope, rows, true);
  CO_ASSIGN_OR_RETURN(page.changes, co_await read);
  co_return page;
}

}  // namespace ordex
