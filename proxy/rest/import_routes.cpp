#include <array>

#include "index/schema/definition.h"
#include "proxy/order_writes.h"
#include "proxy/rest/line_results.h"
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

  LineResults outcome;
  for (size_t i = 0; i < results.size(); ++i) outcome.Add(line_numbers[i], results[i].status);
  co_return JsonResponse(outcome.ToJson());
}

constexpr std::array kRoutes = {
    Route{"POST", "/v1/import", Access::kWrite, ImportOrders, "index", kMaxBulkBytes},
};

}  // namespace

std::span<const Route> ImportRoutes() { return kRoutes; }

}  // namespace ordex
