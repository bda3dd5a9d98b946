#include <array>

#include "base/json_merge.h"
#include "index/schema/definition.h"
#include "proxy/order_lookup.h"
#include "proxy/order_writes.h"
#include "proxy/rest/list_filters.h"
#include "proxy/rest/rest_routes.h"

namespace ordex {
namespace {

std::string ETagOf(const Stamp& stamp) { return fmt::format("\"{}\"", stamp.version); }

HttpResponse OrderResponse(std::string_view source, const JsonFilter& filter, const Stamp& stamp,
                           int status) {
  std::string body;
  JsonWriter out(body);
  WriteSource(source, filter, out);
  HttpResponse response = JsonResponse(std::move(body), status);
  response.headers.emplace_back("ETag", ETagOf(stamp));
  return response;
}

absl::StatusOr<Precondition> ReadPrecondition(const HttpRequest& request,
                                              Precondition::Kind by_default) {
  using enum Precondition::Kind;
  std::string_view tag = request.Header("If-Match");
  if (const std::string_view none = request.Header("If-None-Match"); !none.empty()) {
    if (none == "*" && tag.empty() && request.method == "PUT") return Precondition{kAbsent};
    return AboutField("If-None-Match",
                      BadArgument("in a write it can only be *, on a PUT without If-Match"));
  }
  if (tag.empty()) return Precondition{by_default};
  if (tag == "*") return Precondition{kPresent};
  if (tag.contains(',')) return AboutField("If-Match", BadArgument("it takes one ETag"));
  if (tag.size() >= 2 && tag.starts_with('"') && tag.ends_with('"'))
    tag = tag.substr(1, tag.size() - 2);
  if (const auto version = ParseNumber<int64_t>(tag)) return Precondition{kVersionIs, *version};
  return AboutField("If-Match",
                    Error(Fault::kPreconditionFailed, "{} is not an ETag of ours", Quoted(tag)));
}

// The body, with the merchant and the order id from the path where it leaves them out.
absl::StatusOr<std::string> WithIdentity(const Call& call, const Mapping& mapping) {
  JsonDocument json;
  ASSIGN_OR_RETURN(const Json* order, json.ParseObject(call.request.body));
  std::string identity;
  JsonWriter out(identity);
  out.BeginObject();
  for (const auto& [field, value] : {std::pair(&mapping.merchant_field, call.path[0]),
                                     std::pair(&mapping.id_field, call.path[1])}) {
    if (!field->empty() && field->find('.') == std::string::npos) out.Key(*field).String(value);
  }
  out.EndObject();
  JsonDocument identity_json;
  ASSIGN_OR_RETURN(const Json* filler, identity_json.ParseObject(identity));
  std::string filled;
  return MergeJson(*order, *filler, MergeStyle::kFillGaps, filled) ? filled
                                                                   : std::string(order->raw);
}

Reply GetOne(const Call& call) {
  CO_ASSIGN_OR_RETURN(const IndexView index, IndexView::OpenOrders(call.map, call.caller));
  JsonFilter wanted;
  if (const std::string* list = call.target.Find("fields")) {
    const auto paths = SplitList(*list);
    if (paths.ok()) wanted.includes.assign(paths->begin(), paths->end());
    CO_RETURN_IF_ERROR(AboutField("fields", paths.ok() ? wanted.CheckSize() : paths.status()));
  }
  CO_RETURN_IF_ERROR(call.caller.CheckMerchant(call.path[0]));
  std::vector<GetRequest::Key> keys(1);
  keys[0] = {std::string(call.path[0]), std::string(call.path[1])};
  CO_ASSIGN_OR_RETURN(const std::vector<Lookup> found,
                      co_await GetOrders(call.services, index, keys));
  CO_ASSIGN_OR_RETURN(const std::shared_ptr<StoredOrder> order, found[0]);
  if (!order) co_return NoSuchOrder(call.path[0], call.path[1]);
  co_return OrderResponse(order->source, index.SourceFilter(std::move(wanted)), order->stamp, 200);
}

Reply WriteOne(const Call& call) {
  CO_RETURN_IF_ERROR(call.caller.CheckMerchant(call.path[0]));
  CO_ASSIGN_OR_RETURN(const IndexView index, IndexView::OpenOrders(call.map, call.caller));
  const Mapping& mapping = index.schema().mapping();
  OrderWrites writes{.index = std::string(kOrdersIndex), .whole_orders = true};
  WriteOp& op = writes.ops.emplace_back();
  op.merchant = call.path[0];
  op.id = call.path[1];
  op.return_source = true;
  const bool is_put = call.request.method == "PUT";
  CO_ASSIGN_OR_RETURN(op.precondition,
                      ReadPrecondition(call.request, is_put ? Precondition::Kind::kNone
                                                            : Precondition::Kind::kPresent));
  std::string whole_order;
  if (is_put) {
    CO_ASSIGN_OR_RETURN(whole_order, WithIdentity(call, mapping));
    op.body = whole_order;
  } else {
    op.kind = call.request.method == "PATCH" ? WriteOp::Kind::kMergePatch : WriteOp::Kind::kDelete;
    op.body = call.request.body;
  }

  const absl::StatusOr<WriteResult> result =
      co_await WriteOneOrder(call.services, call.caller, writes);
  if (!result.ok()) {
    const Fault fault = FaultOf(result.status());
    const bool is_missing = fault == Fault::kNoDocument || fault == Fault::kNoIndex;
    if (fault == Fault::kConflict || (is_missing && is_put))
      co_return Reclassify(result.status(), Fault::kPreconditionFailed);
    co_return is_missing ? NoSuchOrder(call.path[0], call.path[1]) : result.status();
  }
  // The index may have been created since, with other personal fields.
  const std::shared_ptr<const ClusterMap> map = call.services.maps.Current();
  CO_ASSIGN_OR_RETURN(const IndexView written,
                      IndexView::OpenOrders(index.exists() ? call.map : *map, call.caller));
  JsonFilter filter = written.SourceFilter();
  // An empty patch must not let a key that may only write read the order.
  if (!call.caller.Has(Scope::kRead)) filter.includes = {mapping.merchant_field, "order_id"};
  co_return OrderResponse(result->source, filter, result->stamp,
                          result->outcome == WriteResult::Outcome::kCreated ? 201 : 200);
}

constexpr std::array kRoutes = {
    Route{"GET", "/v1/merchants/{}/orders/{}", Access::kRead, GetOne, "fields"},
    Route{"PUT PATCH DELETE", "/v1/merchants/{}/orders/{}", Access::kWrite, WriteOne, ""},
};

}  // namespace

std::span<const Route> OrderRoutes() { return kRoutes; }

}  // namespace ordex
