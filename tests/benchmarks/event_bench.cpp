#include <array>
#include <random>

#include "base/timestamp.h"
#include "tests/benchmarks/bench.h"

namespace ordex::bench {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int kEventsASecond = 50'000;
constexpr int kSenders = 4;
constexpr int kEventsInRequest = 1000;

// Status changes from three upstream services.
class EventMaker {
 public:
  explicit EventMaker(const std::vector<std::string>& orders)
      : ids_(ValuesOf(orders, "order_id")), merchants_(ValuesOf(orders, "merchant_id")) {}

  void Append(size_t order, int64_t version, std::string& lines) const {
    constexpr std::array<std::string_view, 3> kSources = {"orders", "invoices", "returns"};
    constexpr std::array<std::string_view, 3> kFields = {"status", "invoice_status",
                                                         "after_sale_status"};
    fmt::format_to(
        std::back_inserter(lines),
        R"({{"merchant_id":"{}","order_id":"{}","source":"{}","version":{},"set":{{"{}":"step-{}","updated_at":{}}}}})"
        "\n",
        merchants_[order], ids_[order], kSources[version % 3], version, kFields[version % 3],
        version % 7, NowMillis());
  }

 private:
  std::vector<std::string> ids_;
  std::vector<std::string> merchants_;
};

void Sustain(Server& server, const EventMaker& maker, size_t order_count) {
  std::atomic<int64_t> version = 0;
  std::atomic<int64_t> accepted = 0;
  std::atomic<int64_t> rejected = 0;
  const Clock::time_point start = Clock::now();
  std::vector<std::jthread> senders;
  senders.reserve(kSenders);
  for (int i = 0; i < kSenders; ++i) {
    senders.emplace_back([&, i] {
      Api api(server.address());
      std::mt19937_64 random(i);
      constexpr auto kGap = std::chrono::microseconds(1s) * kEventsInRequest / kEventsASecond;
      for (Clock::time_point due = start + (i * kGap); due < start + 5min; due += kSenders * kGap) {
        std::string lines;
        for (int n = 0; n < kEventsInRequest; ++n)
          maker.Append(random() % order_count, ++version, lines);
        std::this_thread::sleep_until(due);
        const Answer answer = Must(api.Post("/v1/events", std::move(lines)));
        rejected += answer["rejected"].size;
        accepted += std::stoi(answer.At("accepted"));
      }
    });
  }
  const double cpu_before = server.cpu_seconds();
  double most_megabytes = 0;
  for (int second = 1; second <= 300; ++second) {
    std::this_thread::sleep_until(start + std::chrono::seconds(second));
    most_megabytes = std::max(most_megabytes, server.heap_megabytes());
    if (second % 60 == 0)
      fmt::print("minute {}: {} events so far; the heap was at most {:.0f} MB\n", second / 60,
                 accepted.load(), std::exchange(most_megabytes, 0));
  }
  senders.clear();
  fmt::print("{} accepted and {} rejected in {:.1f} s, with {:.0f} CPU s\n", accepted.load(),
             rejected.load(), std::chrono::duration<double>(Clock::now() - start).count(),
             server.cpu_seconds() - cpu_before);
}

void Fold(Server& server, const EventMaker& maker, size_t order_count) {
  constexpr int kChanges = 20;
  Api& api = server.api();
  const Answer before = Must(api.Call("PATCH", "/v1/admin/buffer", R"({"window":"10m"})"));
  const Stopwatch watch;
  std::string lines;
  for (int64_t change = 0; change < kChanges; ++change) {
    for (size_t order = 0; order < order_count; ++order) {
      maker.Append(order, change, lines);
      if ((order + 1) % kEventsInRequest == 0 || order + 1 == order_count)
        Must(api.Call("POST", "/v1/events", std::exchange(lines, {}),
                      {{"Prefer", "respond-async"}}));
    }
  }
  const double accept_seconds = watch.seconds();
  const Answer after = Must(api.Post("/v1/admin/buffer/flush"));
  const auto growth = [&](std::string_view name) {
    return std::stoll(after.At(name)) - std::stoll(before.At(name));
  };
  fmt::print(
      "{} changes to each of {} orders: {} messages in and {} writes out; accepted in {:.1f} s, "
      "delivered in {:.1f} s\n",
      kChanges, order_count, growth("messages_in"), growth("writes_out"), accept_seconds,
      watch.seconds() - accept_seconds);
}

}  // namespace

void RunEvents(const Inputs& inputs) {
  const EventMaker maker(inputs.orders);
  Server server;
  server.Load(inputs.orders);
  Fold(server, maker, std::min<size_t>(inputs.orders.size(), 50'000));
  Sustain(server, maker, inputs.orders.size());
}

}  // namespace ordex::bench
