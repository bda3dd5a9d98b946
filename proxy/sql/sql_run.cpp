#include "proxy/sql/sql_run.h"

#include <fmt/format.h>

#include <numeric>

#include "index/report/report_run.h"
#include "proxy/sql/describe.h"
#include "proxy/sql/pushdown.h"
#include "proxy/sql/recent_reports.h"
#include "proxy/sql/views.h"

namespace ordex {
namespace {

using Way = SqlPlan::Way;

void WriteDatum(SqlType type, Datum datum, JsonWriter& out) {
  if (datum == kNull) {
    out.Null();
  } else if (type == SqlType::kText) {
    out.String(TextOf(datum));
  } else {
    type <= SqlType::kFloat || type == SqlType::kJson ? out.Raw(PrintDatum(type, datum))
                                                      : out.String(PrintDatum(type, datum));
  }
}

template <typename Parts>
std::string Listed(const Parts& parts) {
  std::vector<std::string> texts;
  texts.reserve(parts.size());
  for (const auto& part : parts) texts.push_back(Describe(part));
  return fmt::to_string(fmt::join(texts, ", "));
}

}  // namespace

bool SqlRun::JoinsOn(size_t side, ColumnRef column) const {
  const auto is_it = [&](const Expr& key, size_t table) {
    return key.op == Expr::Op::kField && key.number == 0 &&
           plan_.scope.tables[table].index.schema().Find(key.text)->column == column;
  };
  const std::vector<Expr>& keys = plan_.report.joins[side].keys;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (is_it(keys[i], 0) && is_it(plan_.sides[side].report.columns[i], side + 1)) return true;
  }
  return false;
}

std::string SqlRun::WhyNotLocal(size_t side) const {
  const IndexView& first = plan_.scope.tables[0].index;
  const IndexView& other = plan_.scope.tables[side + 1].index;
  if (!first.schema().is_order_index() || !other.schema().is_order_index() || !other.exists())
    return "only two order indexes share their shards";
  if (!JoinsOn(side, kMerchantColumn)) return "it is not joined on the merchant";
  const std::optional<std::vector<std::string>>& merchants = parts_[0].search.request.merchants;
  for (const auto& [merchant, shards] : first.map().placements) {
    if (shards.size() > 1 && !JoinsOn(side, kIdColumn) &&
        (!merchants || std::ranges::binary_search(*merchants, merchant)))
      return "a merchant is spread over several shards, and it is not joined on _id";
  }
  for (const size_t table : {size_t{0}, side + 1}) {
    const IndexView& index = plan_.scope.tables[table].index;
    if (std::ranges::any_of(ShardsFor(index, parts_[table].search), [&](ShardId shard) {
          return index.map().ClusterOf(shard).second.tier == Tier::kCold;
        }))
      return fmt::format("the query reaches the archive of {}, which is on other shards",
                         index.name());
  }
  return "";
}

absl::Status SqlRun::Prepare() {
  for (size_t table = 0; table < plan_.scope.tables.size(); ++table) {
    const IndexView& index = plan_.scope.tables[table].index;
    Part& part = parts_.emplace_back(
        Part{.report = table == 0 ? plan_.report : plan_.sides[table - 1].report});
    SearchRequest& request = part.search.request;
    request.query = PushDown(index.schema(), part.report.filter);
    if (table > 0 && index.schema().is_order_index() && JoinsOn(table - 1, kMerchantColumn))
      request.merchants = parts_[0].search.request.merchants;
    RETURN_IF_ERROR(Confine(index, request));
    if (options_.uses_cache) request.cache_scope = CacheScopeOf(index.caller());
    if (table == 0) continue;
    const Way hint = plan_.sides[table - 1].hint;
    part.why_not_local = hint == Way::kBroadcast ? "the hint says so" : WhyNotLocal(table - 1);
    if (hint == Way::kLocal && !part.why_not_local.empty())
      return BadArgument("{} cannot be joined locally: {}", index.name(), part.why_not_local);
    if (!part.why_not_local.empty()) part.report.max_bytes = kMaxBroadcastBytes;
    request.report = std::make_shared<ReportRequest>(ReportRequest{part.report});
  }
  if (parts_.empty() || !options_.uses_views) return absl::OkStatus();
  if (std::optional<ChosenView> view = ChooseView(plan_.scope.tables[0].index, plan_.report,
                                                  parts_[0].search.request.merchants.has_value())) {
    view_name_ = view->name;
    request_.view = std::move(view->use);
  }
  return absl::OkStatus();
}

std::vector<std::string> SqlRun::Explain() const {
  std::vector<std::string> lines;
  if (!view_name_.empty())
    lines.push_back(fmt::format("View {}, or where a shard lacks it:", view_name_));
  for (size_t table = 0; table < parts_.size(); ++table) {
    const IndexView& index = plan_.scope.tables[table].index;
    const Part& part = parts_[table];
    if (table == 0) {
      lines.push_back(fmt::format("Scan of {} on {} shards", index.name(),
                                  ShardsFor(index, part.search).size()));
    } else {
      lines.push_back(
          fmt::format("{} join of {} on {}{}", part.why_not_local.empty() ? "Local" : "Broadcast",
                      index.name(), Listed(plan_.report.joins[table - 1].keys),
                      part.why_not_local.empty() ? "" : ", since " + part.why_not_local));
    }
    if (const auto& merchants = part.search.request.merchants)
      lines.push_back(fmt::format("  Merchants: {}", merchants->size()));
    std::vector<Expr> pushed;
    SplitConjuncts(table == 0 ? plan_.report.filter : plan_.sides[table - 1].report.filter, pushed);
    std::erase_if(pushed, [&part](const Expr& one) {
      return part.report.filter == one || std::ranges::contains(part.report.filter.args, one);
    });
    if (!pushed.empty()) lines.push_back("  By the index: " + Listed(pushed));
    if (!part.report.unnest.empty()) lines.push_back("  Unnest " + part.report.unnest);
    if (!part.report.filter.is_true())
      lines.push_back("  On each row: " + Describe(part.report.filter));
  }
  if (plan_.finish && !plan_.report.columns.empty())
    lines.push_back("Group by " + Listed(plan_.report.columns));
  if (!plan_.report.measures.empty()) lines.push_back("Compute " + Listed(plan_.report.measures));
  return lines;
}

Future<absl::StatusOr<std::string>> SqlRun::Broadcast(size_t side) {
  const Part& part = parts_[side + 1];
  const IndexView& index = plan_.scope.tables[side + 1].index;
  absl::StatusOr<std::vector<ShardHits>> shards =
      co_await SearchShardsOf(services_, index, part.search);
  ReportResult rows(part.report);
  absl::Status status = shards.status();
  for (size_t i = 0; status.ok() && i < shards->size(); ++i) {
    served_by_ = std::max(served_by_, (*shards)[i].served_by());
    status = rows.Merge((*shards)[i].report);
  }
  if (status.ok()) co_return rows.Encode();
  if (FaultOf(status) != Fault::kTooLarge) co_return status;
  co_return Error(Fault::kTooLarge,
                  "{} is not joined locally, since {}, and is too large to broadcast: {}",
                  index.name(), part.why_not_local, MessageOf(status));
}

Future<absl::StatusOr<std::string>> SqlRun::FindRows() {
  ReportResult result(plan_.report);
  if (!parts_.empty()) {
    const IndexView& index = plan_.scope.tables[0].index;
    const auto start = std::chrono::steady_clock::now();
    Report scan = parts_[0].report;
    for (size_t side = 0; side < plan_.sides.size(); ++side) {
      if (parts_[side + 1].why_not_local.empty()) {
        request_.sides.push_back(
            {side, plan_.scope.tables[side + 1].index.entry().id, parts_[side + 1].search.request});
      } else {
        CO_ASSIGN_OR_RETURN(scan.joins[side].rows, co_await Broadcast(side));
      }
    }
    request_.scan = std::move(scan);
    SearchRequest& request = parts_[0].search.request;
    request.report = std::make_shared<ReportRequest>(std::move(request_));
    CO_ASSIGN_OR_RETURN(const std::vector<ShardHits> shards,
                        co_await SearchShardsOf(services_, index, parts_[0].search));
    size_t bytes = 0;
    for (const ShardHits& shard : shards) bytes += shard.report.size();
    if (bytes > kMaxBytesOnEventLoop / 2) co_await ResumeOn(services_.workers);
    for (const ShardHits& shard : shards) {
      served_by_ = std::max(served_by_, shard.served_by());
      CO_RETURN_IF_ERROR(result.Merge(shard.report));
    }
    if (served_by_ == ServedBy::kScan && view_name_.empty() && options_.uses_views)
      services_.recent.Note(index, plan_.report, request.merchants.has_value(),
                            std::chrono::steady_clock::now() - start);
    if (shards.empty()) served_by_ = ServedBy::kScan;
  }
  if (!plan_.finish) co_return result.Encode();
  if (plan_.report.columns.empty() || parts_.empty()) result.groups().MakeWhole();
  std::vector<uint32_t> groups(result.groups().size());
  std::iota(groups.begin(), groups.end(), 0);
  ReportResult finished(*plan_.finish);
  CO_RETURN_IF_ERROR(finished.AddGroups(result.groups(), groups));
  co_return finished.Encode();
}

Future<absl::StatusOr<std::string>> SqlRun::Answer() {
  CO_RETURN_IF_ERROR(Prepare());
  std::string body;
  JsonWriter out(body);
  out.BeginObject();
  if (plan_.is_explain) {
    out.Raw(R"("columns":["QUERY PLAN"],"types":["text"])").Key("rows").BeginArray();
    for (const std::string& line : Explain()) out.BeginArray().String(line).EndArray();
    served_by_ = view_name_.empty() ? ServedBy::kScan : ServedBy::kView;
  } else {
    CO_ASSIGN_OR_RETURN(const std::string rows, co_await FindRows());
    const std::vector<Expr>& columns = plan_.last_report().columns;
    out.Key("columns").StringArray(plan_.names).Key("types").BeginArray();
    for (const Expr& column : columns) out.String(NameOf(column.type));
    out.EndArray().Key("rows").BeginArray();
    uint64_t count = 0;
    for (std::string_view left = rows; !left.empty();) {
      std::string_view row = RowList::TakeRow(left);
      if (++count > kMaxReportRows)
        co_return Error(
            Fault::kTooLarge,
            "there are more than {} rows, counting those of OFFSET; add a LIMIT, or use the export",
            kMaxReportRows);
      if (count <= plan_.offset) continue;
      out.BeginArray();
      for (const Expr& column : columns) WriteDatum(column.type, TakeDatum(row), out);
      out.EndArray();
    }
    if (parts_.empty()) served_by_ = ServedBy::kScan;
  }
  out.EndArray().Key("served_by").String(NameOf(served_by_)).EndObject();
  co_return body;
}

}  // namespace ordex
