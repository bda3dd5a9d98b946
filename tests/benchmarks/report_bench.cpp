#include <algorithm>

#include "tests/benchmarks/works.h"

// A marketplace's sales by day: by a scan, from a view, and on OpenSearch.
namespace ordex::bench {
namespace {

using namespace std::chrono_literals;

constexpr Work kScan{
    "SQL, by a scan",
    R"(POST /v1/sql {"cache":false,"views":false,"query":"SELECT date_trunc('day', created_at, 'Asia/Shanghai'), count(*), sum(amount) FROM orders GROUP BY 1"})"};
constexpr Work kFromView{
    "SQL, from a view",
    R"(POST /v1/sql {"cache":false,"query":"SELECT date_trunc('day', created_at, 'Asia/Shanghai'), count(*), sum(amount) FROM orders GROUP BY 1"})"};
constexpr Work kFromCache{
    "SQL, from the cache",
    R"(POST /v1/sql {"query":"SELECT date_trunc('day', created_at, 'Asia/Shanghai'), count(*), sum(amount) FROM orders GROUP BY 1"})"};
constexpr Work kByDsl{
    "The DSL",
    R"(POST /orders/_search {"size":0,"aggs":{"x":{"date_histogram":{"field":"created_at","calendar_interval":"day","time_zone":"Asia/Shanghai"},"aggs":{"y":{"sum":{"field":"amount"}}}}}})"};
constexpr Work kProducts{
    "SQL: the largest merchant's top products, by a scan",
    R"(POST /v1/sql {"cache":false,"query":"SELECT i.sku_id, sum(i.price * i.quantity) FROM orders, unnest(items) i WHERE merchant_id = 'm0' GROUP BY 1 ORDER BY 2 DESC LIMIT 10"})"};
constexpr Work kBuyers{
    "SQL: the largest merchant's distinct buyers by channel",
    R"(POST /v1/sql {"cache":false,"query":"SELECT channel, count(DISTINCT buyer_id) FROM orders WHERE merchant_id = 'm0' GROUP BY 1"})"};
constexpr Work kSmall{
    "SQL: a small merchant's sales by status",
    R"(POST /v1/sql {"cache":false,"views":false,"query":"SELECT status, sum(amount) FROM orders WHERE merchant_id = '$small' GROUP BY 1"})"};

// It gets only the fields that the report reads, which loads ten times sooner and can only help it.
void CompareWithPeer(Api& own, const Address& address, const OrderMaker& maker) {
  Api peer(address, "", 30min);
  Must(peer.Put(
      "/bench-report",
      fmt::format(
          R"({{"settings":{{"number_of_shards":{},"number_of_replicas":0,"refresh_interval":-1}},"mappings":{{"properties":{{"created_at":{{"type":"date"}},"amount":{{"type":"long"}}}}}}}})",
          CoreCount())));
  std::string bulk;
  JsonDocument json;
  for (int64_t number = 0; number < maker.count; ++number) {
    const std::string text = maker.Order(number);
    const Json& order = **json.ParseObject(text);
    bulk += fmt::format("{{\"index\":{{}}}}\n{{\"created_at\":{},\"amount\":{}}}\n",
                        order["created_at"].raw, order["amount"].raw);
    if (bulk.size() > (2 << 20) || number + 1 == maker.count)
      Must(peer.Post("/bench-report/_bulk?filter_path=errors", std::exchange(bulk, {})));
  }
  Must(peer.Post("/bench-report/_forcemerge?max_num_segments=1"));
  Must(peer.Post("/bench-report/_refresh"));
  const auto body_of = [](const Work& work) {
    return std::string(work.request.substr(work.request.find('{')));
  };
  std::array<std::vector<double>, 2> millis;
  for (int i = 0; i < 120; ++i) {  // In turns, since the machine's speed drifts.
    const Stopwatch watch;
    Must(i % 2 == 0 ? own.Post("/v1/sql", body_of(kScan))
                    : peer.Post("/bench-report/_search?request_cache=false", body_of(kByDsl)));
    millis[i % 2].push_back(1e3 * watch.seconds());
  }
  for (std::vector<double>& times : millis) std::ranges::sort(times);
  fmt::print(
      "The scan takes {:.3g} ms at best and {:.3g} as a median; OpenSearch's aggregation {:.3g} "
      "and {:.3g}.\n",
      millis[0][0], millis[0][30], millis[1][0], millis[1][30]);
  Must(peer.Call("DELETE", "/bench-report"));
}

}  // namespace

void RunReports(int64_t size, const std::optional<Address>& peer) {
  const OrderMaker maker{size};
  Server server;
  server.Load(size, [&maker](int64_t number) { return maker.Order(number); });
  fmt::print("\n| Sales by day of {} orders | ms | CPU ms |\n| --- | ---: | ---: |\n",
             Rounded(static_cast<double>(size)));
  const auto print = [&](const Work& work, std::string_view way = "") {
    const Cost cost = MeasureReads(server, maker, work, 1);
    fmt::print("| {}{} | {:.3g} | {:.3g} |\n", work.name, way, cost.wall_millis,
               cost.cpu_micros / 1e3);
  };
  const auto set_views = [&server](bool are_there) {
    for (const auto& [name, view] :
         {std::pair("daily", R"("grain":"day","tz":"Asia/Shanghai","sum":"amount")"),
          {"tabs", R"("by":["merchant_id","status"])"},
          {"channels", R"("by":["status","channel","carrier"],"grain":"month","sum":"amount")"}})
      Must(are_there ? server.api().Post("/v1/admin/views",
                                         fmt::format(R"({{"name":"{}",{}}})", name, view))
                     : server.api().Call("DELETE", fmt::format("/v1/admin/views/{}", name)));
  };
  print(kScan);
  print(kByDsl, ", by a scan");
  set_views(true);
  print(kFromView);
  print(kByDsl, ", from a view");
  for (const Work& work : {kFromCache, kSmall, kBuyers, kProducts}) print(work);

  // In turns, since the machine's speed drifts.
  std::array<double, 2> micros{};
  for (int round = 1; round <= 6; ++round) {
    set_views(round % 2 == 0);
    const std::string part = fmt::format(R"({{"update":{{"_id":"$id","routing":"$merchant"}}}})"
                                         "\n"
                                         R"({{"doc":{{"status":"$status","rating":{}}}}})"
                                         "\n",
                                         round);
    micros[round % 2] +=
        MeasureWrites(server, maker, {"", kBulkUpdate.request, part, 1000, 1000}, 200).cpu_micros /
        3;
  }
  fmt::print("\nA bulk update takes {} CPU µs an order without views, and {} with three.\n",
             Rounded(micros[1]), Rounded(micros[0]));
  if (peer) CompareWithPeer(server.api(), *peer, maker);
}

}  // namespace ordex::bench
