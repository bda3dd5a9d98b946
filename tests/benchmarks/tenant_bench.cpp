#include <algorithm>
#include <map>

#include "base/half_the_cores.h"
#include "tests/benchmarks/bench.h"

namespace ordex::bench {
namespace {

using namespace std::chrono_literals;

// Reads a reply, counts its bytes and throws it away.
Future<Done> Download(EventLoop& loop, Address server, std::string target,
                      std::atomic<size_t>& bytes) {
  co_await ResumeOn(loop);
  auto connect = Socket::Connect(loop, server, nullptr, 1min);
  const std::unique_ptr<Socket> socket = *co_await connect;
  const std::string request =
      fmt::format("GET {} HTTP/1.1\r\nAuthorization: Bearer {}\r\nConnection: close\r\n\r\n",
                  target, kTestAdminKey);
  (co_await socket->Write(request)).IgnoreError();
  std::vector<char> buffer(1 << 18);
  while (true) {
    const absl::StatusOr<size_t> size = co_await socket->Read(buffer);
    if (!size.ok()) co_return Done{};
    bytes += *size;
  }
}

void Export(Server& server, std::string_view format) {
  EventLoop loop("bench");
  const double before = server.heap_megabytes();
  double most = before;
  const Stopwatch watch;
  std::atomic<size_t> bytes = 0;
  const Future<Done> download =
      Download(loop, server.address(), fmt::format("/v1/export?format={}", format), bytes);
  for (; !download.await_ready(); std::this_thread::sleep_for(10ms))
    most = std::max(most, server.heap_megabytes());
  fmt::print("{}: {} MB in {:.1f} s; the heap went from {:.0f} MB to at most {:.0f}\n", format,
             bytes / 1'000'000, watch.seconds(), before, most);
}

void Flood(Server& server, std::vector<std::string> merchants) {
  std::map<std::string, size_t> counts;
  for (const std::string& merchant : merchants) ++counts[merchant];
  const std::string largest =
      std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
  std::erase(merchants, largest);
  const auto probe = [&](std::string_view when) {
    ListProbe lists(server.address(), merchants);
    std::this_thread::sleep_for(20s);
    fmt::print("the others' list p99 {}: {:.2f} ms\n", when, lists.StopAndGetP99());
  };
  probe("when idle");
  {  // What the machine itself adds once it has no core to spare.
    const std::jthread spinner([](const std::stop_token& stop) {
      const HalfTheCores confined(true);
      while (!stop.stop_requested()) {
      }
    });
    probe("beside an empty loop in another process");
  }

  std::atomic<size_t> exported_bytes = 0;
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
                             i % 8 == 0 ? "csv" : "ndjson"),
                 exported_bytes)
            .Get();
      }
      while (!stop.stop_requested()) {
        Must(api.Post(
            "/orders/_search?size=0&routing=" + largest,
            R"({"aggs":{"skus":{"terms":{"field":"items.sku_id"},"aggs":{"sales":{"sum":{"field":"amount"}}}}}})"));
        ++aggregations;
      }
    });
  }
  probe("in the flood");
  fmt::print("the flood got {} MB of exports and {} aggregations\n", exported_bytes / 1'000'000,
             aggregations.load());
  for (std::jthread& flooder : flooders) flooder.request_stop();
}

// Every file is given a replaced row first, which is the worst case.
void Erase(Server& server, const std::vector<std::string>& merchants,
           const std::vector<std::string>& ids, const std::string& buyer) {
  for (size_t i = 0; i < ids.size(); i += 500)
    Must(server.api().Call("PATCH", fmt::format("/v1/merchants/{}/orders/{}", merchants[i], ids[i]),
                           R"({"status":"closed"})"));
  const Stopwatch watch;
  const Answer erased =
      Must(server.api().Post("/v1/admin/erase", fmt::format(R"({{"buyer":"{}"}})", buyer)));
  fmt::print("erasing a buyer of {} orders: {:.1f} s\n", erased.At("orders"), watch.seconds());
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
  const std::vector<std::string> ids = ValuesOf(inputs.orders, "order_id");
  Partners(server, merchants, ids);
  Flood(server, merchants);
  Erase(server, merchants, ids, ValuesOf({inputs.orders.front()}, "buyer_id").front());
}

}  // namespace ordex::bench
