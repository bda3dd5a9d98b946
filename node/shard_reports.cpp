#include "node/shard_reports.h"

#include "base/crypto.h"
#include "cluster/rpc/wire_search.h"
#include "index/report/live_view.h"
#include "node/slicer.h"

namespace ordex {
namespace {

using Found = Future<absl::StatusOr<ShardHits>>;

Found Scan(const ReportScope& scope, const SearchRequest& request) {
  JoinTables joins;
  if (request.report != nullptr && request.report->scan && !request.report->scan->joins.empty()) {
    const ReportRequest& report = *request.report;
    Slicer slicer(scope.read);
    for (const Report::Join& join : report.scan->joins) {
      std::string rows = join.rows;
      for (size_t i = 0; i < report.sides.size(); ++i) {
        if (report.sides[i].join != joins.size()) continue;
        auto search = SearchSnapshot(scope.sides[i], report.sides[i].request);
        absl::StatusOr<ShardHits> side = co_await search;
        if (!side.ok())
          co_return Error(FaultOf(side.status()), "a table of a local join on one shard: {}",
                          MessageOf(side.status()));
        rows = std::move(side->report);
      }
      CO_RETURN_IF_ERROR(co_await slicer.Yield(false));
      CO_ASSIGN_OR_RETURN(joins.emplace_back(), JoinTable::Make(join, std::move(rows)));
    }
  }
  auto search = SearchSnapshot(scope.read, request, std::move(joins));
  co_return co_await search;
}

Future<absl::StatusOr<std::unique_ptr<LiveView>>> BuildView(ReadScope scope,
                                                            const Report& definition) {
  // It is for every later query, and so goes on though this one's time runs out.
  scope.target.abandoned = nullptr;
  const SearchRequest all{.report = std::make_shared<ReportRequest>(ReportRequest{definition})};
  auto search = SearchSnapshot(scope, all);
  CO_ASSIGN_OR_RETURN(const ShardHits groups, co_await search);
  Slicer slicer(scope);
  CO_RETURN_IF_ERROR(co_await slicer.Yield(false));
  co_return LiveView::Make(definition, scope.schema, groups.report);
}

// Nothing if the view is of no use now.
Future<absl::StatusOr<std::optional<std::string>>> AskView(const ReportScope& scope,
                                                           const SearchRequest& request) {
  using enum ShardViews::Answer::Kind;
  const ReportRequest::ViewUse& use = *request.report->view;
  const ShardViews::Wanted wanted{scope.read.target.index, scope.term, use.id,
                                  EncodeReport(use.definition), scope.read.snapshot};
  Slicer slicer(scope.read);
  for (bool may_block = false, has_built = false;; may_block = true) {
    if (may_block || slicer.IsDue()) CO_RETURN_IF_ERROR(co_await slicer.Yield(false));
    ShardViews::Answer answer = scope.views->Ask(wanted, use.over, request.merchants, may_block);
    if (answer.kind == kGiven) {
      CO_RETURN_IF_ERROR(answer.result.status());
      co_return *std::move(answer.result);
    }
    if (use.is_required) CO_RETURN_IF_ERROR(answer.failure);
    if (answer.kind == kBeingBuilt) co_return std::nullopt;
    if (answer.kind != kBuildIt) continue;
    if (std::exchange(has_built, true)) {  // It was dropped meanwhile.
      scope.views->Install(wanted, StalePlan());
      co_return std::nullopt;
    }
    auto build = BuildView(scope.read, use.definition);
    absl::StatusOr<std::unique_ptr<LiveView>> view = co_await build;
    const absl::Status is_wanted = co_await slicer.Yield(false);
    scope.views->Install(wanted, std::move(view));
    CO_RETURN_IF_ERROR(is_wanted);
  }
}

Found Compute(const ReportScope& scope, const SearchRequest& request) {
  std::optional<std::string> from_view;
  if (scope.views != nullptr && request.report != nullptr && request.report->view) {
    CO_ASSIGN_OR_RETURN(from_view, co_await AskView(scope, request));
  }
  if (!from_view) co_return co_await Scan(scope, request);
  ShardHits hits;
  // The view has stood in for the aggregations, but the hits are still to be found.
  if (!request.report->scan && (request.limit > 0 || request.post_filter)) {
    SearchRequest rest = request;
    rest.aggregations.clear();
    auto search = SearchSnapshot(scope.read, rest);
    CO_ASSIGN_OR_RETURN(hits, co_await search);
  }
  hits.report = *std::move(from_view);
  hits.is_from_view = true;
  co_return hits;
}

std::string CacheKeyOf(const ReportScope& scope, const SearchRequest& request) {
  wire::SearchRequest message;
  ToWire(request, message);
  std::string key = fmt::format("{} {} {} {}", scope.read.target.shard, scope.term,
                                scope.read.target.index, scope.read.schema->mapping().version);
  for (const ReadScope& side : scope.sides)
    key += fmt::format(" {}", side.schema->mapping().version);
  return key + Sha256(message.SerializeAsString());
}

}  // namespace

Found AnswerReport(ReportScope scope, const SearchRequest& request) {
  if (scope.cache == nullptr || request.cache_scope.empty())
    co_return co_await Compute(scope, request);
  const std::string key = CacheKeyOf(scope, request);
  std::vector<ResultCache::Source> sources = {{scope.read.snapshot, &request.merchants}};
  for (size_t i = 0; i < scope.sides.size(); ++i)
    sources.push_back({scope.sides[i].snapshot, &request.report->sides[i].request.merchants});
  if (const std::shared_ptr<const std::string> known = scope.cache->Find(key, sources)) {
    Slicer slicer(scope.read);
    if (constexpr size_t kFewBytes = 100'000; known->size() > kFewBytes)
      CO_RETURN_IF_ERROR(co_await slicer.Yield(true));
    CO_ASSIGN_OR_RETURN(const wire::SearchReply reply, ParseWire<wire::SearchReply>(*known));
    ShardHits hits = FromWire(reply);
    hits.is_from_cache = true;
    co_return hits;
  }
  CO_ASSIGN_OR_RETURN(ShardHits hits, co_await Compute(scope, request));
  if (constexpr size_t kManyBuckets = 10'000;
      std::ranges::none_of(hits.aggregates, [](const Aggregate& one) {
        return one.buckets.size() > kManyBuckets;
      })) {
    wire::SearchReply reply;
    ToWire(hits, reply);
    scope.cache->Keep(key, sources, reply.SerializeAsString());
  }
  co_return hits;
}

}  // namespace ordex
