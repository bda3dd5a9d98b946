#include <array>
#include <chrono>

#include "proxy/elastic/bulk_parser.h"
#include "proxy/elastic/elastic_routes.h"
#include "proxy/elastic/write_actions.h"
#include "proxy/errors.h"

namespace ordex {
namespace {

using GroupResults = absl::StatusOr<std::vector<WriteResult>>;

const absl::Status& StatusOf(const Bulk::Item& item, const GroupResults& results) {
  if (!item.refusal.ok()) return item.refusal;
  return results.ok() ? (*results)[item.op].status : results.status();
}

void WriteItem(const Call& call, const Bulk::Item& item, const OrderWrites& group,
               const GroupResults& results, JsonWriter& out) {
  out.BeginObject().Key(item.action).BeginObject().Key("_index").String(group.index);
  out.Key("_id").String(item.refusal.ok() ? group.ops[item.op].id : item.id);
  if (const absl::Status& status = StatusOf(item, results); status.ok()) {
    WriteOutcome((*results)[item.op], AsksForRefresh(call), out);
    if (item.returned != nullptr)
      WriteReturnedSource(call, group.index, *item.returned, (*results)[item.op], out);
    out.Key("status").Integer(HttpStatusOf((*results)[item.op]));
  } else {
    out.Key("status").Integer(HttpStatusOf(status)).Key("error").BeginObject();
    WriteElasticCause(Error(FaultOf(status), "line {}: {}", item.line, MessageOf(status)), out);
    out.EndObject();
  }
  out.EndObject().EndObject();
}

Reply WriteBulk(const Call& call) {
  constexpr size_t kBytesOfItem = 200;
  const auto start = std::chrono::steady_clock::now();
  CO_ASSIGN_OR_RETURN(Bulk bulk, ParseBulk(call));
  std::vector<GroupResults> results(bulk.groups.size());
  for (size_t i = 0; i < results.size(); ++i) {
    if (!bulk.groups[i].ops.empty())
      results[i] = co_await WriteOrders(call.services, call.caller, bulk.groups[i]);
  }
  if (kBytesOfItem * bulk.items.size() > 4 * kMaxBytesOnEventLoop)
    co_await ResumeOn(call.services.workers);

  bool has_errors = false;
  for (const Bulk::Item& item : bulk.items) has_errors |= !StatusOf(item, results[item.group]).ok();
  std::string body;
  body.reserve(kBytesOfItem * (bulk.items.size() + 1));
  JsonWriter out(body);
  out.BeginObject().Key("took").Integer((std::chrono::steady_clock::now() - start) /
                                        std::chrono::milliseconds(1));
  out.Key("errors").Boolean(has_errors).Key("items").BeginArray();
  for (const Bulk::Item& item : bulk.items)
    WriteItem(call, item, bulk.groups[item.group], results[item.group], out);
  out.EndArray().EndObject();
  co_return JsonResponse(std::move(body));
}

constexpr std::string_view kParameters =
    "routing refresh _source _source_includes _source_excludes";
constexpr std::array kRoutes = {
    Route{"POST PUT", "/_bulk", Access::kWrite, WriteBulk, kParameters, kMaxBulkBytes},
    Route{"POST PUT", "/{}/_bulk", Access::kWrite, WriteBulk, kParameters, kMaxBulkBytes},
};

}  // namespace

std::span<const Route> BulkRoutes() { return kRoutes; }

}  // namespace ordex
