#include <array>

#include "index/schema/definition.h"
#include "proxy/errors.h"
#include "proxy/order_writes.h"
#include "proxy/rest/rest_routes.h"

namespace ordex {
namespace {

Reply ImportOrders(const Call& call) {
  const std::string_view index = call.Parameter("index");
  OrderWrites writes{.index = std::string(index.empty() ? kOrdersIndex : index),
                     .addressing = Addressing::kBySource,
                     .whole_orders = true};
  std::vector<size_t> line_numbers;
  LineReader lines(call.request.body);
  for (std::string_view line = lines.Next(); !line.empty(); line = lines.Next()) {
    if (writes.ops.size() == kMaxBulkActions)
      co_return Error(Fault::kTooLarge, "the body has more than {} orders", kMaxBulkActions);
    writes.ops.emplace_back().body = line;
    line_numbers.push_back(lines.number());
  }
  std::vector<WriteResult> results;
  if (!writes.ops.empty()) {
    CO_ASSIGN_OR_RETURN(results, co_await WriteOrders(call.services, call.caller, writes));
  }

  std::string rejected;
  JsonWriter list(rejected);
  int64_t accepted = 0;
  list.BeginArray();
  for (size_t i = 0; i < results.size(); ++i) {
    const absl::Status& status = results[i].status;
    accepted += status.ok() ? 1 : 0;
    if (status.ok()) continue;
    list.BeginObject().Key("line").Integer(static_cast<int64_t>(line_numbers[i]));
    list.Key("status").Integer(HttpStatusOf(status)).Key("error").String(MessageOf(status));
    if (const std::string field = FieldOf(status); !field.empty()) list.Key("field").String(field);
    list.EndObject();
  }
  list.EndArray();
  co_return JsonResponse(fmt::format(R"({{"accepted":{},"rejected":{}}})", accepted, rejected));
}

constexpr std::array kRoutes = {
    Route{"POST", "/v1/import", Access::kWrite, ImportOrders, "index", kMaxBulkBytes},
};

}  // namespace

std::span<const Route> ImportRoutes() { return kRoutes; }

}  // namespace ordex
