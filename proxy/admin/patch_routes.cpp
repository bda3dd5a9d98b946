#include <array>

#include "base/json_read.h"
#include "index/schema/definition.h"
#include "proxy/admin/admin_routes.h"
#include "proxy/errors.h"
#include "proxy/order_search.h"
#include "proxy/order_writes.h"
#include "proxy/sql/pushdown.h"

// A bulk fix. An order is patched only if it is still as the condition found it. If not, it is
// tested again.
namespace ordex {
namespace {

constexpr uint32_t kOrdersAtATime = 1000;

struct Patch {
  std::string index;
  std::string_view condition;
  std::string_view set;
  bool is_dry_run = false;

  int64_t matched = 0;
  int64_t changed = 0;
  int64_t failed = 0;
  std::string first_failure;
};

// Returns those that had changed.
Future<absl::StatusOr<std::vector<StoredOrder>>> Write(const Call& call, Patch& patch,
                                                       std::vector<StoredOrder> orders) {
  OrderWrites writes{.index = patch.index, .whole_orders = true};
  for (const StoredOrder& order : orders)
    writes.ops.push_back(
        {.kind = WriteOp::Kind::kMergePatch,
         .precondition = {Precondition::Kind::kSeqIs, order.stamp.seq, order.stamp.term},
         .merchant = order.merchant,
         .id = order.id,
         .body = patch.set});
  CO_ASSIGN_OR_RETURN(const std::vector<WriteResult> results,
                      co_await WriteOrders(call.services, call.caller, writes));
  std::vector<StoredOrder> changed;
  for (size_t i = 0; i < results.size(); ++i) {
    const absl::Status& status = results[i].status;
    if (status.ok()) {
      ++patch.matched;
      patch.changed += results[i].outcome == WriteResult::Outcome::kUpdated ? 1 : 0;
    } else if (FaultOf(status) == Fault::kConflict) {
      changed.push_back(std::move(orders[i]));
    } else if (IsPassing(status)) {
      co_return status;
    } else if (FaultOf(status) != Fault::kNoDocument) {
      ++patch.matched;
      if (patch.failed++ == 0)
        patch.first_failure = fmt::format("the order {} of {}: {}", Quoted(orders[i].id),
                                          Quoted(orders[i].merchant), MessageOf(status));
    }
  }
  co_return changed;
}

// Those of `orders` that match now.
Future<absl::StatusOr<std::vector<StoredOrder>>> FindAgain(const Call& call, const Patch& patch,
                                                           const std::vector<StoredOrder>& orders) {
  const std::shared_ptr<const ClusterMap> map = call.services.maps.Current();
  CO_ASSIGN_OR_RETURN(const IndexView index, IndexView::Open(*map, patch.index, call.caller));
  std::set<std::pair<std::string, std::string>> wanted;
  for (const StoredOrder& order : orders) wanted.emplace(order.id, order.merchant);
  TermsQuery ids{kIdColumn};
  for (const auto& [id, merchant] : wanted) {
    if (ids.terms.empty() || ids.terms.back() != id) ids.terms.push_back(id);
  }
  OrderSearch search;
  search.request.query = {std::move(ids)};
  CO_RETURN_IF_ERROR(AddSqlCondition(index, patch.condition, search.request));
  CO_ASSIGN_OR_RETURN(OrderScan scan, co_await ScanOrders(call.services, index, search));
  std::vector<StoredOrder> found;
  while (!scan.readers.empty()) {
    CO_ASSIGN_OR_RETURN(std::vector<StoredOrder> some,
                        co_await ReadSome(scan, kOrdersAtATime, false));
    std::ranges::copy_if(some, std::back_inserter(found), [&wanted](const StoredOrder& order) {
      return wanted.contains({order.id, order.merchant});
    });
  }
  co_return found;
}

Future<absl::Status> WriteAll(const Call& call, Patch& patch, std::vector<StoredOrder> orders) {
  bool is_current = true;
  for (int round = 1; round <= kMaxPlans; ++round) {
    if (is_current) {
      auto write = Write(call, patch, std::move(orders));
      CO_ASSIGN_OR_RETURN(orders, co_await write);
    }
    if (orders.empty()) co_return absl::OkStatus();
    absl::StatusOr<std::vector<StoredOrder>> again = co_await FindAgain(call, patch, orders);
    is_current = again.ok();
    if (again.ok() && again->empty()) co_return absl::OkStatus();
    if (again.ok()) {
      orders = *std::move(again);
    } else if (FaultOf(again.status()) == Fault::kStaleMap) {
      co_await PauseBeforePlan(call.services, round + 1);
    } else {
      co_return again.status();
    }
  }
  co_return Error(Fault::kUnavailable, "{} orders keep changing", orders.size());
}

Future<absl::Status> PatchMatches(const Call& call, Patch& patch, OrderScan& scan) {
  while (true) {
    CO_ASSIGN_OR_RETURN(std::vector<StoredOrder> orders,
                        co_await ReadSome(scan, kOrdersAtATime, false));
    if (orders.empty()) co_return absl::OkStatus();
    if (patch.is_dry_run) {
      patch.matched += std::ssize(orders);
    } else {
      auto write = WriteAll(call, patch, std::move(orders));
      CO_RETURN_IF_ERROR(co_await write);
    }
  }
}

Reply PatchOrders(const Call& call) {
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  CO_RETURN_IF_ERROR(ExpectMembers(*body, "patch", {"where", "set", "index", "dry_run"}));
  Patch patch{.set = (*body)["set"].raw};
  CO_ASSIGN_OR_RETURN(patch.index, ReadText((*body)["index"], kOrdersIndex));
  CO_ASSIGN_OR_RETURN(patch.condition, ReadText((*body)["where"]));
  CO_ASSIGN_OR_RETURN(patch.is_dry_run, ReadBoolean((*body)["dry_run"], false));
  if (!(*body)["set"].is_object())
    co_return AboutField("set", BadArgument("it has to be an object, which is a JSON merge patch"));
  for (const Json& member : (*body)["set"]) {
    // It would stand beside the nested field, and give that a second value.
    if (member.key.contains('.'))
      co_return AboutField(
          "set", BadArgument(R"(write {} as objects in objects, like {{"a": {{"b": 1}}}})",
                             Quoted(member.key)));
  }
  CO_ASSIGN_OR_RETURN(const IndexView index, IndexView::Open(call.map, patch.index, call.caller));
  OrderSearch search;
  CO_RETURN_IF_ERROR(AboutField("where", AddSqlCondition(index, patch.condition, search.request)));
  CO_ASSIGN_OR_RETURN(OrderScan scan, co_await ScanOrders(call.services, index, search));
  if (const absl::Status status = co_await PatchMatches(call, patch, scan); !status.ok()) {
    co_return Error(FaultOf(status) == Fault::kStaleMap ? Fault::kUnavailable : FaultOf(status),
                    "stopped after changing {} orders: {}", patch.changed, MessageOf(status));
  }
  std::string reply;
  JsonWriter out(reply);
  out.BeginObject()
      .Key("matched")
      .Integer(patch.matched)
      .Key("changed")
      .Integer(patch.changed)
      .Key("failed")
      .Integer(patch.failed);
  if (patch.failed > 0) out.Key("first_failure").String(patch.first_failure);
  out.EndObject();
  co_return JsonResponse(std::move(reply));
}

constexpr std::array kRoutes = {Route{"POST", "/v1/admin/patch", Access::kAdmin, PatchOrders, ""}};

}  // namespace

std::span<const Route> PatchRoutes() { return kRoutes; }

}  // namespace ordex
