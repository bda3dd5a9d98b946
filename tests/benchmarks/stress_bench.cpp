#include <cmath>

#include "tests/benchmarks/works.h"

// What could make ordex slow: churn, unusual orders, and one heavy query.
namespace ordex::bench {
namespace {

constexpr std::array kEverydayReads = {kSmallPage,    kLargePage, kTitleWords,
                                       kFilteredPage, kPhrase,    kSalesByDay};

// The best of three, since the two sides of a ratio are measured minutes apart.
double QuietCost(Server& server, const OrderMaker& maker, const Work& work) {
  double best = HUGE_VAL;
  for (int i = 0; i < 3; ++i) best = std::min(best, MeasureReads(server, maker, work).cpu_micros);
  return best;
}

// Returns the milliseconds of the slowest request.
double UpdateEveryOrder(Server& server, const OrderMaker& maker, int64_t round) {
  constexpr int64_t kBatch = 500;
  constexpr int64_t kStride = 1'000'003;  // A prime, so that it meets each order once, in no order.
  double slowest = 0;
  for (int64_t first = 0; first < maker.count; first += kBatch) {
    std::string body;
    for (int64_t i = first; i < std::min(first + kBatch, maker.count); ++i)
      body += maker.Fill(R"({"update":{"_id":"$id","routing":"$merchant"}})"
                         "\n",
                         i * kStride) +
              fmt::format("{{\"doc\":{{\"rating\":{}}}}}\n", round);
    const Stopwatch watch;
    Require(Must(server.api().Post("/orders/_bulk", std::move(body))).At("errors") == "false",
            "the updates succeed");
    slowest = std::max(slowest, 1e3 * watch.seconds());
  }
  return slowest;
}

void MeasureShape(std::string_view name, const OrderMaker& maker, const Work& read,
                  std::string_view mappings = "") {
  Server server;
  if (!mappings.empty()) Must(server.api().Put("/orders", std::string(mappings)));
  const double load = MeasureLoad(server, maker).cpu_micros;
  const double disk = server.disk_megabytes() * 1e6 / static_cast<double>(maker.count);
  const double search = MeasureReads(server, maker, read).cpu_micros;
  Work update = kBulkUpdate;
  update.part_count = update.units = maker.line_count > 0 ? 100 : 1000;
  fmt::print(
      "| {} | {} | {} | {} | {} | {} | {}: {} |\n", name, Rounded(static_cast<double>(maker.count)),
      Rounded(static_cast<double>(maker.Order(1).size())), Rounded(disk), Rounded(load),
      Rounded(MeasureWrites(server, maker, update, 50).cpu_micros), read.name, Rounded(search));
}

}  // namespace

void RunChurn(int64_t size) {
  const OrderMaker maker{size};
  Server server;
  server.Load(size, [&maker](int64_t number) { return maker.Order(number); });
  const double fresh_disk = server.disk_megabytes();
  std::vector<double> fresh;
  fresh.reserve(kEverydayReads.size());
  for (const Work& work : kEverydayReads) fresh.push_back(QuietCost(server, maker, work));
  ListProbe probe(server.address(), {"m0", "m7", "m1200"});
  double slowest_write = 0;
  for (int round = 0; round < 10; ++round)
    slowest_write = std::max(slowest_write, UpdateEveryOrder(server, maker, round));
  const double p99 = probe.StopAndGetP99();
  Must(server.api().Post("/_flush"));
  server.AwaitQuiet();
  fmt::print(
      "\n| {} orders | Fresh | After ten updates of each | Times |\n| --- | ---: | ---: | ---: |\n",
      Rounded(static_cast<double>(size)));
  const auto print = [](std::string_view name, double before, double after) {
    fmt::print("| {} | {} | {} | {:.2f} |\n", name, Rounded(before), Rounded(after),
               after / before);
  };
  print("Disk, MB", fresh_disk, server.disk_megabytes());
  for (size_t i = 0; i < fresh.size(); ++i)
    print(fmt::format("{}, µs", kEverydayReads[i].name), fresh[i],
          QuietCost(server, maker, kEverydayReads[i]));
  fmt::print(
      "\nMeanwhile the slowest list took {} ms and the slowest bulk of 500 took {} ms. Counted "
      "from when they were due, lists had a p99 of {} ms.\n",
      Rounded(probe.longest()), Rounded(slowest_write), Rounded(p99));
}

void RunShapes() {
  constexpr int64_t kCount = 200'000;
  fmt::print(
      "\n| Shape | Orders | Bytes of JSON | Bytes on disk | Import, µs | Status change, µs | A "
      "search, µs |\n| --- | ---: | ---: | ---: | ---: | ---: | --- |\n");
  MeasureShape("Usual", {kCount}, kFilteredPage);
  MeasureShape("200 lines", {.count = 5000, .line_count = 200}, kTitleWords);
  MeasureShape("1,000 lines", {.count = 1000, .line_count = 1000}, kTitleWords);
  MeasureShape(
      "10 of 500 custom fields", {.count = kCount, .custom_field_count = 500},
      {"a range on one",
       R"(POST /orders/_search?routing=m0 {"query":{"range":{"custom_7":{"gt":500}}},"sort":{"custom_57":"desc"}})"});
  MeasureShape("1,000,000 merchants",
               {.count = 1'000'000, .merchant_count = 1'000'000, .has_even_merchants = true},
               {"a page", "GET /v1/merchants/$merchant/orders"});
  MeasureShape("Titles of 60 Chinese characters", {.count = kCount, .has_long_titles = true},
               {"`q` on the largest", "GET /v1/merchants/m0/orders?q=$phrase"});
  MeasureShape(
      "Nested items", {kCount},
      {"two conditions on one item",
       R"(POST /orders/_search?routing=m0 {"query":{"nested":{"path":"items","query":{"bool":{"filter":[{"match":{"items.title":"$word"}},{"range":{"items.price":{"gt":"$digits"}}}]}}}},"sort":{"created_at":"desc"}})"},
      R"({"mappings":{"properties":{"merchant_id":{"type":"keyword"},"order_id":{"type":"keyword"},"created_at":{"type":"date"},"items":{"type":"nested"}}}})");
}

void RunCores(int64_t size) {
  constexpr Work kReport{
      "Sales by channel and day, the largest",
      R"(POST /orders/_search?routing=m0 {"size":0,"query":{"range":{"items.price":{"gt":"$digits"}}},"aggs":{"x":{"terms":{"field":"channel"},)"
      R"("aggs":{"y":{"date_histogram":{"field":"paid_at","calendar_interval":"day"},"aggs":{"z":{"sum":{"field":"amount"}}}}}}}})"};
  const OrderMaker maker{size};
  Server server;
  server.Load(size, [&maker](int64_t number) { return maker.Order(number); });
  fmt::print(
      "\n| Cores | {}, alone, ms | The same from four clients, a second |\n| --- | ---: | ---: |\n",
      kReport.name);
  for (const Server::Kind kind : {Server::Kind::kServeOnOneCore, Server::Kind::kServe}) {
    server.Restart(kind);
    fmt::print("| {} | {} | {} |\n", kind == Server::Kind::kServe ? CoreCount() : 1,
               Rounded(MeasureReads(server, maker, kReport, 1).wall_millis),
               Rounded(MeasureReads(server, maker, kReport).per_second));
  }
}

}  // namespace ordex::bench
