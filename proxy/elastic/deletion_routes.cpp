#include <array>
#include <chrono>

#include "base/json_read.h"
#include "proxy/elastic/elastic_routes.h"
#include "proxy/elastic/search_parser.h"
#include "proxy/errors.h"
#include "proxy/order_writes.h"

// _delete_by_query. It deletes an order only if it is still as the query found it.
namespace ordex {
namespace {

constexpr int64_t kOrdersAtATime = 1000;

struct Deletion {
  int64_t max_orders = kHighest;
  bool passes_conflicts = false;

  int64_t total = 0;
  int64_t deleted = 0;
  int64_t batches = 0;
  int64_t conflicts = 0;
  int status = 200;  // Any other ends it.
  std::string failures;
  JsonWriter failures_out{failures};

  void Fail(std::string_view index, std::string_view id, const absl::Status& cause) {
    status = std::max(status, HttpStatusOf(cause));
    failures_out.BeginObject()
        .Key("index")
        .String(index)
        .Key("id")
        .String(id)
        .Key("cause")
        .BeginObject();
    WriteElasticCause(cause, failures_out);
    failures_out.EndObject().Key("status").Integer(HttpStatusOf(cause)).EndObject();
  }
};

Future<absl::Status> DeleteMatches(const Call& call, const IndexView& index, OrderScan& scan,
                                   Deletion& deletion) {
  while (deletion.status == 200 && deletion.deleted < deletion.max_orders) {
    const auto count =
        static_cast<uint32_t>(std::min(kOrdersAtATime, deletion.max_orders - deletion.deleted));
    CO_ASSIGN_OR_RETURN(const std::vector<StoredOrder> orders,
                        co_await ReadSome(scan, count, false));
    if (orders.empty()) break;
    OrderWrites writes{.index = std::string(index.name())};
    for (const StoredOrder& order : orders)
      writes.ops.push_back(
          {.kind = WriteOp::Kind::kDelete,
           .precondition = {Precondition::Kind::kSeqIs, order.stamp.seq, order.stamp.term},
           .merchant = order.merchant,
           .id = order.id});
    CO_ASSIGN_OR_RETURN(const std::vector<WriteResult> results,
                        co_await WriteOrders(call.services, call.caller, writes));
    ++deletion.batches;
    deletion.total += std::ssize(orders);
    for (size_t i = 0; i < results.size(); ++i) {
      const absl::Status& status = results[i].status;
      const bool is_conflict = !status.ok() && FaultOf(status) == Fault::kConflict;
      deletion.deleted += status.ok() ? 1 : 0;
      deletion.conflicts += is_conflict ? 1 : 0;
      if (!status.ok() && !(is_conflict && deletion.passes_conflicts))
        deletion.Fail(index.name(), orders[i].id, status);
    }
  }
  co_return absl::OkStatus();
}

absl::Status ReadOptions(const Call& call, const Json& body, Deletion& deletion) {
  // What a query matches says what the orders hold.
  RETURN_IF_ERROR(call.caller.CheckScope(Scope::kRead));
  if (!body.is_null())
    RETURN_IF_ERROR(ExpectMembers(body, "_delete_by_query", {"query", "max_docs", "conflicts"}));
  if (body.Find("query") == nullptr && call.target.Find("q") == nullptr)
    return BadArgument("[_delete_by_query] needs a [query]");
  if (call.Parameter("wait_for_completion") == "false")
    return AboutField("wait_for_completion",
                      BadArgument("there are no tasks, so it can only be true"));
  if (const std::string_view rate = call.Parameter("requests_per_second");
      !rate.empty() && ParseNumber<double>(rate) != -1)
    return AboutField("requests_per_second",
                      BadArgument("a deletion cannot be slowed down, so it can only be -1"));
  const Json conflicts = OptionOf(body, call.target, "conflicts");
  deletion.passes_conflicts = conflicts.text == "proceed";
  if (!conflicts.is_null() && !deletion.passes_conflicts && conflicts.text != "abort")
    return AboutField("conflicts", BadArgument("it must be abort or proceed"));
  ASSIGN_OR_RETURN(deletion.max_orders,
                   ReadInteger(OptionOf(body, call.target, "max_docs"), kHighest, 1, kHighest));
  return absl::OkStatus();
}

Reply DeleteByQuery(const Call& call) {
  const auto start = std::chrono::steady_clock::now();
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* request, call.ParseBody(json));
  Deletion deletion;
  CO_RETURN_IF_ERROR(ReadOptions(call, *request, deletion));
  CO_ASSIGN_OR_RETURN(const std::vector<IndexView> indexes, OpenIndexesOf(call, call.map));
  std::deque<OrderScan> scans;
  for (const IndexView& index : indexes) {
    CO_ASSIGN_OR_RETURN(OrderSearch search, ParseSelection(index, *request, call.target));
    CO_ASSIGN_OR_RETURN(OrderScan scan, co_await ScanOrders(call.services, index, search));
    scans.push_back(std::move(scan));
  }
  // From here on a failure is part of the reply, which says how far it got.
  for (size_t i = 0; i < indexes.size(); ++i) {
    const absl::Status status = co_await DeleteMatches(call, indexes[i], scans[i], deletion);
    if (!status.ok()) deletion.Fail(indexes[i].name(), "", status);
  }
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("took").Integer((std::chrono::steady_clock::now() - start) /
                                        std::chrono::milliseconds(1));
  out.Raw(R"("timed_out":false)")
      .Key("total")
      .Integer(deletion.total)
      .Key("deleted")
      .Integer(deletion.deleted);
  out.Key("batches").Integer(deletion.batches).Key("version_conflicts").Integer(deletion.conflicts);
  out.Raw(
      R"("noops":0,"retries":{"bulk":0,"search":0},"throttled_millis":0,"requests_per_second":-1.0,"throttled_until_millis":0)");
  out.Key("failures").Raw('[' + deletion.failures + ']').EndObject();
  co_return JsonResponse(std::move(body), deletion.status);
}

}  // namespace

std::span<const Route> DeletionRoutes() {
  static const std::string kParameters = fmt::format(
      "{} {} conflicts max_docs wait_for_completion requests_per_second refresh scroll scroll_size "
      "slices "
      "request_cache",
      kSelectionParameters, kNameParameters);
  static const std::array kRoutes = {
      Route{"POST", "/{}/_delete_by_query", Access::kWrite, DeleteByQuery, kParameters}};
  return kRoutes;
}

}  // namespace ordex
