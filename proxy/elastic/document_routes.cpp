#include <array>

#include "proxy/elastic/elastic_routes.h"
#include "proxy/elastic/write_actions.h"
#include "proxy/order_writes.h"

namespace ordex {
namespace {

absl::StatusOr<WriteOp> ReadWrite(const Call& call, JsonDocument& json, ReturnedSource& returned) {
  const std::string& endpoint = call.target.segments[1];
  WriteOp op{.merchant = std::string(call.Parameter("routing")), .body = call.request.body};
  if (call.path.size() > 1) op.id = call.path[1];
  if (call.request.method == "DELETE") op.kind = WriteOp::Kind::kDelete;
  if (endpoint == "_update") {
    op.kind = WriteOp::Kind::kUpdate;
    ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
    ASSIGN_OR_RETURN(returned, ReadUpdate(call, *body, {}, op));
  }
  const std::string_view type = call.Parameter("op_type");
  if (!type.empty() && type != "create" && type != "index")
    return AboutField("op_type", BadArgument("it must be create or index"));
  RETURN_IF_ERROR(ReadVersionOptions(
      {call.Parameter("version"), call.Parameter("version_type"), call.Parameter("if_seq_no"),
       call.Parameter("if_primary_term"), endpoint == "_create" || type == "create"},
      op));
  return op;
}

Reply WriteDocument(const Call& call) {
  JsonDocument json;
  OrderWrites writes{.index = std::string(call.path[0])};
  ReturnedSource returned;
  CO_ASSIGN_OR_RETURN(writes.ops.emplace_back(), ReadWrite(call, json, returned));
  CO_ASSIGN_OR_RETURN(const WriteResult result,
                      co_await WriteOneOrder(call.services, call.caller, writes));
  std::string body;
  JsonWriter out(body);
  WriteOutcome(
      result, AsksForRefresh(call),
      out.BeginObject().Key("_index").String(writes.index).Key("_id").String(writes.ops[0].id));
  if (returned != nullptr) WriteReturnedSource(call, writes.index, *returned, result, out);
  out.EndObject();
  co_return JsonResponse(std::move(body), HttpStatusOf(result));
}

// Every write is searchable at once, and updates to one order never conflict, so refresh and
// retry_on_conflict ask for what always holds.
constexpr std::string_view kPutParameters =
    "routing refresh op_type version version_type if_seq_no if_primary_term";
constexpr std::array kRoutes = {
    Route{"PUT POST", "/{}/_doc/{}", Access::kWrite, WriteDocument, kPutParameters},
    Route{"POST", "/{}/_doc", Access::kWrite, WriteDocument, kPutParameters},
    Route{"PUT POST", "/{}/_create/{}", Access::kWrite, WriteDocument, "routing refresh"},
    Route{"DELETE", "/{}/_doc/{}", Access::kWrite, WriteDocument,
          "routing refresh version version_type if_seq_no if_primary_term"},
    Route{"POST", "/{}/_update/{}", Access::kWrite, WriteDocument,
          "routing refresh retry_on_conflict if_seq_no if_primary_term _source _source_includes "
          "_source_excludes"},
};

}  // namespace

std::span<const Route> DocumentRoutes() { return kRoutes; }

}  // namespace ordex
