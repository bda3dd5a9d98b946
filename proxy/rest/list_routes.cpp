#include <array>

#include "proxy/rest/order_list.h"
#include "proxy/rest/rest_routes.h"

namespace ordex {
namespace {

Reply ListOrders(const Call& call) {
  constexpr size_t kEnvelopeBytes = 1024;
  if (!call.path.empty()) CO_RETURN_IF_ERROR(call.caller.CheckMerchant(call.path[0]));
  CO_ASSIGN_OR_RETURN(const IndexView index, IndexView::OpenOrders(call.map, call.caller));
  CO_ASSIGN_OR_RETURN(OrderList list, ParseOrderList(index, call.target.parameters));
  if (!call.path.empty()) list.search.request.merchants.emplace(1, std::string(call.path[0]));
  CO_ASSIGN_OR_RETURN(const OrderPage page,
                      co_await SearchOrders(call.services, index, list.search));
  const size_t bytes = page.source_bytes();
  if (bytes > kMaxBytesOnEventLoop) co_await ResumeOn(call.services.workers);
  std::string body;
  body.reserve(bytes + kEnvelopeBytes);
  JsonWriter out(body);
  WriteOrderList(list, page, out);
  co_return SearchResponse(std::move(body), page.served_by);
}

constexpr std::array kRoutes = {
    Route{"GET", "/v1/merchants/{}/orders", Access::kRead, ListOrders, "*"},
    Route{"GET", "/v1/orders", Access::kRead, ListOrders, "*"},
};

}  // namespace

std::span<const Route> ListRoutes() { return kRoutes; }

}  // namespace ordex
