#include <array>

#include "proxy/rest/feed_token.h"
#include "proxy/rest/order_csv.h"
#include "proxy/rest/order_list.h"
#include "proxy/rest/rest_routes.h"

namespace ordex {
namespace {

constexpr uint32_t kOrdersAtATime = 500;
constexpr std::array<std::string_view, 6> kListOnly = {"sort", "limit",  "cursor",
                                                       "page", "counts", "pretty"};

class ExportStream final : public BodyStream {
 public:
  ExportStream(const Call& call, JsonFilter fields, std::unique_ptr<OrderCsv> csv, OrderScan scan)
      : workers_(call.services.workers),
        fields_(std::move(fields)),
        csv_(std::move(csv)),
        scan_(std::move(scan)) {}

  Future<absl::StatusOr<std::string>> Next() override {
    std::string piece;
    auto read = ReadSome(scan_, kOrdersAtATime, true);
    co_await ResumeOn(workers_);
    CO_ASSIGN_OR_RETURN(const std::vector<StoredOrder> orders, co_await read);
    for (const StoredOrder& order : orders) Write(order, piece);
    co_return piece;
  }

 private:
  void Write(const StoredOrder& order, std::string& piece) {
    if (csv_ != nullptr) return csv_->WriteRow(order.source, piece);
    JsonWriter out(piece);
    WriteSource(order.source, fields_, out);
    piece += '\n';
  }

  Executor& workers_;
  JsonFilter fields_;
  std::unique_ptr<OrderCsv> csv_;
  OrderScan scan_;
};

absl::StatusOr<OrderList> ParseExport(const Call& call, const IndexView& index) {
  std::vector<std::pair<std::string, std::string>> parameters;
  for (const auto& [name, value] : call.target.parameters) {
    if (std::ranges::contains(kListOnly, name))
      return AboutField(
          name, BadArgument(
                    "an export has every match, in no particular order, so it does not take this"));
    if (name != "format") {
      parameters.emplace_back(name, value);
    } else if ((value != "ndjson" && value != "csv") || value != call.Parameter(name)) {
      return AboutField(name, BadArgument("it must be either ndjson or csv"));
    }
  }
  return ParseOrderList(index, parameters, Undated::kIncluded);
}

Reply Export(const Call& call) {
  CO_ASSIGN_OR_RETURN(const Merchants merchants, MerchantsOf(call));
  CO_ASSIGN_OR_RETURN(const IndexView index, IndexView::OpenOrders(call.map, call.caller));
  CO_ASSIGN_OR_RETURN(OrderList list, ParseExport(call, index));
  list.search.request.merchants = merchants;
  CO_ASSIGN_OR_RETURN(OrderScan scan, co_await ScanOrders(call.services, index, list.search));
  const FeedToken token{.positions = scan.positions};

  HttpResponse response;
  std::unique_ptr<OrderCsv> csv;
  if (call.Parameter("format") == "csv") {
    csv = std::make_unique<OrderCsv>(index, list.fields.includes);
    csv->WriteHeader(response.body);
    response.headers.emplace_back("Content-Disposition", R"(attachment; filename="orders.csv")");
  }
  response.headers.emplace_back(
      "Content-Type", csv != nullptr ? "text/csv; charset=utf-8" : "application/x-ndjson");
  response.headers.emplace_back("Ordex-Changes-After", EncodeToken(token, index, merchants));
  response.stream =
      std::make_shared<ExportStream>(call, std::move(list.fields), std::move(csv), std::move(scan));
  co_return response;
}

constexpr std::array kRoutes = {
    Route{"GET", "/v1/merchants/{}/export", Access::kRead, Export, "*"},
    Route{"GET", "/v1/export", Access::kRead, Export, "*"},
};

}  // namespace

std::span<const Route> ExportRoutes() { return kRoutes; }

}  // namespace ordex
