#include <absl/strings/str_replace.h>

#include <array>

#include "base/json_read.h"
#include "index/report/group_table.h"
#include "index/schema/definition.h"
#include "proxy/admin/admin_routes.h"
#include "proxy/order_search.h"
#include "proxy/sql/recent_reports.h"
#include "proxy/sql/typing.h"
#include "proxy/sql/views.h"

namespace ordex {
namespace {

struct ViewSize {
  int64_t groups = 0;  // Summed over the shards.
  int64_t rows = 0;
  int64_t bytes = 0;

  void Write(JsonWriter& out) const {
    out.Key("groups").Integer(groups).Key("rows").Integer(rows).Key("bytes").Integer(bytes);
  }
};

// Has the shards build the view if it has an id, and else scans for it.
Future<absl::StatusOr<ViewSize>> MeasureView(const Call& call, const ClusterMap& map,
                                             const ViewEntry& view) {
  CO_ASSIGN_OR_RETURN(const IndexView index, IndexView::Open(map, view.index, call.caller));
  CO_ASSIGN_OR_RETURN(const Report definition, CompileView(map, view));
  ReportRequest report{definition};
  if (const std::optional<Report> over =
          RewriteOverView(index.schema(), definition, definition, false);
      over && view.id != 0)
    report.view = {view.id, definition, *over, true};
  OrderSearch search;
  search.request.report = std::make_shared<ReportRequest>(std::move(report));
  CO_ASSIGN_OR_RETURN(const std::vector<ShardHits> shards,
                      co_await SearchShardsOf(call.services, index, search));
  co_await ResumeOn(call.services.workers);
  ViewSize size;
  for (const ShardHits& shard : shards) {
    GroupTable groups(definition);
    CO_RETURN_IF_ERROR(groups.Merge(shard.report));
    size.groups += groups.size();
    size.bytes += static_cast<int64_t>(groups.bytes());
    for (uint32_t group = 0; group < groups.size(); ++group)
      size.rows += static_cast<int64_t>(groups.At(group, definition.ColumnOfMeasure(0)));
  }
  co_return size;
}

void WriteView(const ViewEntry& view, JsonWriter& out) {
  out.Key("index")
      .String(view.index)
      .Key("by")
      .StringArray(view.by)
      .Key("sum")
      .StringArray(view.sums);
  if (!view.grain.empty()) out.Key("grain").String(view.grain).Key("tz").String(view.zone);
  if (!view.unnest.empty()) out.Key("unnest").String(view.unnest);
}

absl::StatusOr<ViewEntry> ReadView(const ClusterMap& map, const Json& body) {
  RETURN_IF_ERROR(
      ExpectMembers(body, "view", {"name", "index", "by", "sum", "grain", "tz", "unnest"}));
  ViewEntry view;
  ASSIGN_OR_RETURN(view.index, ReadText(body["index"], kOrdersIndex));
  if (const auto* index = map.Resolve(view.index)) view.index = index->first;
  ASSIGN_OR_RETURN(view.by, ReadTexts(body["by"]));
  ASSIGN_OR_RETURN(view.sums, ReadTexts(body["sum"]));
  ASSIGN_OR_RETURN(view.grain, ReadText(body["grain"]));
  ASSIGN_OR_RETURN(view.unnest, ReadText(body["unnest"]));
  ASSIGN_OR_RETURN(const std::string_view zone, ReadText(body["tz"], "UTC"));
  const absl::StatusOr<std::string> known = sql::ZoneNamed(zone);
  RETURN_IF_ERROR(AboutField("tz", known.status()));
  view.zone = *known;
  if (view.by.size() > kMaxViewParts || view.sums.size() > kMaxViewParts)
    return BadArgument("a view has up to {} dimensions and as many sums", kMaxViewParts);
  RETURN_IF_ERROR(CompileView(map, view).status());
  return view;
}

Future<absl::Status> Drop(const Call& call, const std::string& name) {
  auto drop = UpdateMap(call.services, [&name](ClusterMap& map) {
    return map.views.erase(name) > 0 ? absl::OkStatus()
                                     : Error(Fault::kNotFound, "there is no view {}", Quoted(name));
  });
  co_return co_await drop;
}

Reply CreateView(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  CO_ASSIGN_OR_RETURN(ViewEntry view, ReadView(call.map, *body));
  const std::string name((*body)["name"].text);
  if (name.empty() || name.size() > 64 ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos)
    co_return AboutField("name", BadArgument("it has 1 to 64 small letters, digits, _ or -"));
  auto add = UpdateMap(call.services, [&](ClusterMap& map) {
    view.id = map.version;
    if (map.views.size() >= kMaxViews)
      return BadArgument("there are {} views already, which is the most", kMaxViews);
    return map.views.emplace(name, view).second
               ? absl::OkStatus()
               : Error(Fault::kConflict, "there is a view {} already", Quoted(name));
  });
  CO_RETURN_IF_ERROR(co_await add);
  const std::shared_ptr<const ClusterMap> map = call.services.maps.Current();
  const absl::StatusOr<ViewSize> size = co_await MeasureView(call, *map, view);
  if (!size.ok()) {
    CO_RETURN_IF_ERROR(co_await Drop(call, name));
    co_return size.status();
  }
  std::string reply;
  JsonWriter out(reply);
  WriteView(view, out.BeginObject().Key("name").String(name));
  size->Write(out);
  out.EndObject();
  co_return JsonResponse(std::move(reply), 201);
}

Reply ListViews(const Call& call) {
  std::string reply;
  JsonWriter out(reply);
  out.BeginObject().Key("views").BeginArray();
  for (const auto& entry : call.map.views) {
    const absl::StatusOr<ViewSize> size = co_await MeasureView(call, call.map, entry.second);
    if (ConcernsWholeRequest(size.status())) co_return size.status();
    WriteView(entry.second, out.BeginObject().Key("name").String(entry.first));
    size.ok() ? size->Write(out)
              : static_cast<void>(out.Key("problem").String(MessageOf(size.status())));
    out.EndObject();
  }
  out.EndArray().EndObject();
  co_return JsonResponse(std::move(reply));
}

Reply DropView(const Call& call) {
  const std::string name(call.path[0]);
  CO_RETURN_IF_ERROR(co_await Drop(call, name));
  co_return JsonResponse(R"({"dropped":true})");
}

std::string CommandFor(const ViewEntry& view, uint64_t number) {
  std::string command = fmt::format("ordex admin view create advised-{}", number);
  const auto add = [&command](std::string_view flag, const std::string& value) {
    const bool is_plain =
        value.find_first_not_of(
            "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./") ==
        std::string::npos;
    if (!value.empty())
      command += fmt::format(
          " --{} {}", flag,
          is_plain ? value : '\'' + absl::StrReplaceAll(value, {{"'", R"('\'')"}}) + '\'');
  };
  add("index", view.index == kOrdersIndex ? "" : view.index);
  add("unnest", view.unnest);
  for (const std::string& column : view.by) add("by", column);
  add("grain", view.grain);
  add("tz", view.zone == "UTC" ? "" : view.zone);
  for (const std::string& sum : view.sums) add("sum", sum);
  return command;
}

Reply Advise(const Call& call) {
  constexpr size_t kMostTried = 10;
  std::vector<RecentReports::Wish> wishes = call.services.recent.Wishes();
  std::erase_if(wishes, [&call](const RecentReports::Wish& wish) {
    const absl::StatusOr<Report> definition = CompileView(call.map, wish.view);
    const bool is_confined =
        definition.ok() &&
        std::ranges::count(wish.view.by,
                           call.map.FindIndex(wish.view.index)->schema->mapping().merchant_field) >
            0;
    return !definition.ok() || ChooseView(*IndexView::Open(call.map, wish.view.index, call.caller),
                                          *definition, is_confined);
  });
  wishes.resize(std::min(wishes.size(), kMostTried));
  std::multimap<double, std::string, std::greater<>> advice;
  for (const RecentReports::Wish& wish : wishes) {
    const absl::StatusOr<ViewSize> size = co_await MeasureView(call, call.map, wish.view);
    if (!size.ok() && FaultOf(size.status()) != Fault::kTooLarge &&
        FaultOf(size.status()) != Fault::kBadArgument)
      co_return size.status();
    // A group costs about as much to read as two orders.
    if (!size.ok() || 2 * size->groups >= size->rows) continue;
    const double saved =
        std::chrono::duration<double, std::milli>(wish.time).count() *
        (1 - (2 * static_cast<double>(size->groups) / static_cast<double>(size->rows)));
    JsonWriter out(advice.emplace(saved, "")->second);
    WriteView(wish.view, out.BeginObject());
    size->Write(out.Key("queries")
                    .Integer(static_cast<int64_t>(wish.count))
                    .Key("saved_millis")
                    .Integer(static_cast<int64_t>(saved)));
    out.Key("command").String(CommandFor(wish.view, call.map.version + advice.size())).EndObject();
  }
  std::string reply;
  JsonWriter out(reply);
  out.BeginObject().Key("advice").BeginArray();
  for (const auto& [saved, entry] : advice) out.Raw(entry);
  out.EndArray().EndObject();
  co_return JsonResponse(std::move(reply));
}

constexpr std::array kRoutes = {
    Route{"POST", "/v1/admin/views", Access::kAdmin, CreateView, "", size_t{8} << 10},
    Route{"GET", "/v1/admin/views", Access::kAdmin, ListViews, ""},
    Route{"DELETE", "/v1/admin/views/{}", Access::kAdmin, DropView, ""},
    Route{"GET", "/v1/admin/view-advice", Access::kAdmin, Advise, ""},
};

}  // namespace

std::span<const Route> ViewRoutes() { return kRoutes; }

}  // namespace ordex
