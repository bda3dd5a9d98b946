#include <algorithm>
#include <map>

#include "base/half_the_cores.h"
#include "tests/benchmarks/bench.h"

namespace ordex::bench {
namespace {

using namespace std::chrono_literals;

// Reads a reply and throws it away. Returns its size.
Future<size_t> Download(EventLoop& loop, Address server, std::string target) {
  co_await ResumeOn(loop);
  auto connect = Socket::Connect(loop, server, nullptr, 1min);
  const std::unique_ptr<Socket> socket = *co_await connect;
  const std::string request =
      fmt::format("GET {} HTTP/1.1\r\nAuthorization: Bearer {}\r\nConnection: close\r\n\r\n",
                  target, kTestAdminKey);
  (co_await socket->Write(request)).IgnoreError();
  std::vector<char> buffer(1 << 18);
  for (size_t bytes = 0;;) {
    const absl::StatusOr<size_t> size = co_await socket->Read(buffer);
    if (!size.ok()) co_return bytes;
    bytes += *size;
  }
}

void Export(Server& server, std::string_view format) {
  EventLoop loop("bench");
  const double before = server.heap_megabytes();
  double most = before;
  const Stopwatch watch;
  Future<size_t> download =
      Download(loop, server.address(), fmt::format("/v1/export?format={}", format));
  for (; !download.await_ready(); std::this_thread::sleep_for(10ms))
    most = std::max(most, server.heap_megabytes());
  fmt::print("{}: {} MB in {:.1f} s; the heap went from {:.0f} MB to at most {:.0f}\n", format,
             download.Get() / 1'000'000, watch.seconds(), before, most);
}

void Flood(Server& server, std::vector<std::string> merchants) {
  std::map<std::string, size_t> counts;
  for (const std::string& merchant : merchants) ++counts[merchant];
  const std::string largest =
      std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
  std::erase(merchants, largest);
  ListProbe idle(server.address(), merchants);
  std::this_thread::sleep_for(10s);
  const double idle_p99 = idle.StopAndGetP99();

  std::atomic<size_t> exports = 0;
  std::atomic<size_t> aggregations = 0;
  std::vector<std::jthread> flooders;
  flooders.reserve(16);
  for (int i = 0; i < 16; ++i) {
    flooders.emplace_back([&, i](const std::stop_token& stop) {
      const HalfTheCores confined(true);  // Its own work would be on another machine.
      EventLoop loop("bench");
      Api api(server.address());
      while (!stop.stop_requested() && i % 4 == 0) {
        Download(loop, server.address(),
                 fmt::format("/v1/merchants/{}/export?format={}", largest,
                             i % 8 == 0 ? "csv" : "ndjson"))
            .Get();
        ++exports;
      }
      while (!stop.stop_requested()) {
        Must(api.Post(
            "/orders/_search?size=0&routing=" + largest,
            R"({"aggs":{"skus":{"terms":{"field":"items.sku_id"},"aggs":{"sales":{"sum":{"field":"amount"}}}}}})"));
        ++aggregations;
      }
    });
  }
  ListProbe flooded(server.address(), merchants);
  std::this_thread::sleep_for(20s);
  fmt::print(
      "the others' list p99: {:.2f} ms idle, {:.2f} ms beside {} exports and {} aggregations in 20 "
      "s\n",
      idle_p99, flooded.StopAndGetP99(), exports.load(), aggregations.load());
  for (std::jthread& flooder : flooders) flooder.request_stop();
}

void TimeCalls(Server& server, std::string_view what, size_t orders_each,
               const std::function<void()>& call) {
  const double cpu_before = server.cpu_seconds();
  size_t calls = 0;
  for (const Stopwatch watch; watch.seconds() < 2; ++calls) call();
  fmt::print("{}: {:.0f} orders per CPU second\n", what,
             static_cast<double>(calls * orders_each) / (server.cpu_seconds() - cpu_before));
}

void Partners(Server& server, const std::vector<std::string>& merchants,
              const std::vector<std::string>& ids) {
  size_t next = 0;
  const auto entries = [&](size_t count, bool with_ids) {
    std::string list;
    for (size_t i = 0; i < count; ++i, next = (next + 7919) % ids.size())
      list += fmt::format(R"({}{{"merchant_id":"{}"{}}})", i == 0 ? "" : ",", merchants[next],
                          with_ids ? R"(,"order_id":")" + ids[next] + '"' : "");
    return list;
  };
  Api& api = server.api();
  TimeCalls(server, "batch/get of 1,000", 1000, [&] {
    Must(api.Post("/v1/batch/get", R"({"orders":[)" + entries(1000, true) + "]}"));
  });
  TimeCalls(server, "batch/search of 100 pages", 2000, [&] {
    Must(api.Post("/v1/batch/search", R"({"searches":[)" + entries(100, false) + "]}"));
  });
  std::string token;
  TimeCalls(server, "the feed, 1,000 at a time", 1000, [&] {
    const Answer page = Must(api.Get("/v1/changes?limit=1000&after=" + token));
    token = page.At("more") == "true" ? page.At("next") : "";
  });
}

}  // namespace

void RunTenants(const Inputs& inputs) {
  Server server;
  server.Load(inputs.orders);
  const std::vector<std::string> merchants = ValuesOf(inputs.orders, "merchant_id");
  for (const char* format : {"ndjson", "csv"}) Export(server, format);
  Partners(server, merchants, ValuesOf(inputs.orders, "order_id"));
  Flood(server, merchants);
}

}  // namespace ordex::bench
