#include <array>
#include <list>

#include "base/json_read.h"
#include "proxy/errors.h"
#include "proxy/order_lookup.h"
#include "proxy/rest/order_list.h"
#include "proxy/rest/rest_routes.h"

namespace ordex {
namespace {

constexpr size_t kMaxGets = 1000;
constexpr size_t kMaxSearches = 100;
constexpr size_t kMaxSearchesAtOnce = 4;  // Each may bring kMaxFetchBytes.

absl::StatusOr<const Json*> ReadEntries(const Call& call, JsonDocument& json, std::string_view name,
                                        size_t most) {
  ASSIGN_OR_RETURN(const Json* body, call.ParseBody(json));
  RETURN_IF_ERROR(ExpectMembers(*body, "batch", {name}));
  const Json& entries = (*body)[name];
  if (!entries.is_array()) return AboutField(name, BadArgument("it must be an array"));
  if (entries.size > most)
    return AboutField(name,
                      BadArgument("it has {} entries; the most allowed is {}", entries.size, most));
  return &entries;
}

absl::StatusOr<std::string> ReadId(const Json& entry, std::string_view name) {
  const Json& id = entry[name];
  if (!id.is_scalar() || id.text.empty())
    return AboutField(name, BadArgument("every entry needs it, as a string"));
  return std::string(id.text);
}

absl::StatusOr<GetRequest::Key> ReadKey(const Json& entry, const Caller& caller) {
  RETURN_IF_ERROR(ExpectMembers(entry, "entry", {"merchant_id", "order_id"}));
  GetRequest::Key key;
  ASSIGN_OR_RETURN(key.merchant, ReadId(entry, "merchant_id"));
  ASSIGN_OR_RETURN(key.id, ReadId(entry, "order_id"));
  RETURN_IF_ERROR(caller.CheckMerchant(key.merchant.value_or("")));
  return key;
}

void WriteFailure(const absl::Status& error, JsonWriter& out) {
  WriteProblem(error, out.BeginObject().Key("error"));
  out.EndObject();
}

Reply BatchGet(const Call& call) {
  CO_ASSIGN_OR_RETURN(const IndexView index, IndexView::OpenOrders(call.map, call.caller));
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* entries, ReadEntries(call, json, "orders", kMaxGets));
  if (entries->size > 100) co_await ResumeOn(call.services.workers);
  std::vector<absl::Status> refusals;
  std::vector<GetRequest::Key> keys;
  for (const Json& entry : *entries) {
    absl::StatusOr<GetRequest::Key> key = ReadKey(entry, call.caller);
    refusals.push_back(key.status());
    if (key.ok()) keys.push_back(*std::move(key));
  }
  CO_ASSIGN_OR_RETURN(const std::vector<Lookup> found,
                      co_await GetOrders(call.services, index, keys));

  const JsonFilter filter = index.SourceFilter();
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("results").BeginArray();
  size_t next = 0;
  for (const absl::Status& refusal : refusals) {
    if (!refusal.ok()) {
      WriteFailure(refusal, out);
    } else if (const size_t i = next++; !found[i].ok() || *found[i] == nullptr) {
      WriteFailure(found[i].ok() ? NoSuchOrder(keys[i].merchant.value_or(""), keys[i].id)
                                 : found[i].status(),
                   out);
    } else {
      WriteSource((*found[i])->source, filter, out.BeginObject().Key("order"));
      out.EndObject();
    }
    if (body.size() > kMaxFetchBytes)
      co_return BadArgument("the orders asked for take more than {} bytes; ask for fewer",
                            kMaxFetchBytes);
  }
  out.EndArray().EndObject();
  co_return JsonResponse(std::move(body));
}

// An array stands for a parameter that is given several times.
absl::StatusOr<OrderList> ReadSearch(const Json& entry, const IndexView& index) {
  RETURN_IF_ERROR(ExpectObject(entry, "entry"));
  ASSIGN_OR_RETURN(std::string merchant, ReadId(entry, "merchant_id"));
  RETURN_IF_ERROR(index.caller().CheckMerchant(merchant));
  std::vector<std::pair<std::string, std::string>> parameters;
  for (const Json& member : entry) {
    if (member.key == "merchant_id" || (member.key == "cursor" && member.is_null())) continue;
    ASSIGN_OR_RETURN(const std::vector<std::string> values, ReadTexts(member));
    if (values.empty()) return AboutField(member.key, BadArgument("it is empty"));
    for (const std::string& value : values) parameters.emplace_back(member.key, value);
  }
  ASSIGN_OR_RETURN(OrderList list, ParseOrderList(index, parameters));
  list.search.request.merchants.emplace(1, std::move(merchant));
  list.search.in_one_trip = true;
  return list;
}

Reply BatchSearch(const Call& call) {
  CO_ASSIGN_OR_RETURN(const IndexView index, IndexView::OpenOrders(call.map, call.caller));
  JsonDocument json;
  CO_ASSIGN_OR_RETURN(const Json* entries, ReadEntries(call, json, "searches", kMaxSearches));
  co_await ResumeOn(call.services.workers);
  std::string body;
  JsonWriter out(body);
  out.BeginObject().Key("results").BeginArray();
  const absl::Status too_much =
      BadArgument("the reply has reached {} bytes; ask for this by itself", kMaxFetchBytes);
  absl::Status of_all;
  std::list<absl::StatusOr<OrderList>> lists;
  std::list<Future<absl::StatusOr<OrderPage>>> searches;
  for (auto entry = entries->begin();;) {
    for (; entry != entries->end() && lists.size() < kMaxSearchesAtOnce && of_all.ok(); ++entry) {
      absl::StatusOr<OrderList>& list =
          lists.emplace_back(body.size() > kMaxFetchBytes ? too_much : ReadSearch(*entry, index));
      searches.push_back(list.ok() ? SearchOrders(call.services, index, list->search)
                                   : Future<absl::StatusOr<OrderPage>>::Ready(list.status()));
    }
    if (lists.empty()) break;
    absl::StatusOr<OrderPage> page = co_await searches.front();
    if (!page.ok() && ConcernsWholeRequest(page.status())) of_all = page.status();
    if (body.size() > kMaxFetchBytes) page = too_much;
    page.ok() ? WriteOrderList(*lists.front(), *page, out) : WriteFailure(page.status(), out);
    searches.pop_front();
    lists.pop_front();
  }
  CO_RETURN_IF_ERROR(of_all);
  out.EndArray().EndObject();
  co_return JsonResponse(std::move(body));
}

constexpr std::array kRoutes = {
    Route{"POST", "/v1/batch/get", Access::kRead, BatchGet, ""},
    Route{"POST", "/v1/batch/search", Access::kRead, BatchSearch, ""},
};

}  // namespace

std::span<const Route> BatchRoutes() { return kRoutes; }

}  // namespace ordex
