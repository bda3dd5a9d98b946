#include "tests/benchmarks/measure.h"

#include <fmt/format.h>

#include "base/text.h"

namespace ordex::bench {
namespace {

using namespace std::chrono_literals;

HttpRequest RequestFor(const Work& work, const OrderMaker& maker,
                       const std::function<int64_t()>& next_order) {
  const std::string text = maker.Fill(work.request, next_order()) + ' ';
  const std::vector<std::string_view> words = Split(text, ' ');
  HttpRequest request;
  request.method = words[0];
  for (const char byte : words[1])
    request.target += byte < 0 ? PercentEncode({&byte, 1}) : std::string(1, byte);
  // Each is meant to be worked out, though many are the same.
  if (request.target.contains("_search"))
    request.target +=
        request.target.ends_with("_search") ? "?request_cache=false" : "&request_cache=false";
  request.body = Trim(std::string_view(text).substr(words[0].size() + words[1].size() + 2));
  request.headers = {{"Authorization", fmt::format("Bearer {}", kTestAdminKey)},
                     {"Content-Type", "application/json"}};
  std::string parts;
  for (int i = 0; i < work.part_count; ++i) parts += maker.Fill(work.part, next_order());
  if (parts.ends_with(',')) parts.pop_back();
  if (!parts.empty()) request.body.replace(request.body.find('@'), 1, parts);
  return request;
}

// Each connection sends requests for as long as `goes_on`. Returns how many were answered.
int64_t Send(const Server& server, int connections, const std::function<HttpRequest()>& next,
             const std::function<bool()>& goes_on) {
  EventLoop loop("bench");
  int64_t count = 0;
  const auto converse = [&]() -> Future<Done> {
    co_await ResumeOn(loop);
    HttpClient client(loop, server.address());
    do {
      auto sent = client.Send(next(), 30min);
      const absl::StatusOr<HttpResponse> reply = co_await sent;
      Require(reply.ok(), "the server answers");
      Require(reply->status / 100 == 2 && reply->body.find(R"("error")") == std::string::npos,
              reply->body);
      ++count;
    } while (goes_on());
    co_return Done{};
  };
  std::vector<Future<Done>> conversations;
  conversations.reserve(connections);
  for (int i = 0; i < connections; ++i) conversations.push_back(converse());
  for (Future<Done>& conversation : conversations) conversation.Get();
  return count;
}

}  // namespace

Cost MeasureReads(Server& server, const OrderMaker& maker, const Work& work, int connections) {
  constexpr double kSeconds = 0.5;
  uint64_t drawn = 0;
  const auto next = [&] {
    return RequestFor(work, maker, [&] { return static_cast<int64_t>(Scatter(++drawn, 20) >> 1); });
  };
  Cost cost;
  for (int pass = 0; pass < 2; ++pass) {
    const double cpu = server.cpu_seconds();
    const Stopwatch watch;
    const auto count = static_cast<double>(
        Send(server, connections, next, [&watch] { return watch.seconds() < kSeconds; }));
    cost = {(server.cpu_seconds() - cpu) * 1e6 / count / work.units, count / watch.seconds(),
            1e3 * watch.seconds() * connections / count};
  }
  return cost;
}

Cost MeasureWrites(Server& server, const OrderMaker& maker, const Work& work, int count) {
  uint64_t drawn = 0;
  // Past the count, Fill() goes on to the same orders with other values.
  const auto next_order = [&] {
    const uint64_t bits = Scatter(++drawn, 21);
    return (maker.count * static_cast<int64_t>(1 + (bits >> 50))) - 1 -
           static_cast<int64_t>(
               bits % std::max<int64_t>(maker.count / 10, std::min<int64_t>(maker.count, 10'000)));
  };
  const double cpu = server.cpu_seconds();
  const Stopwatch watch;
  const double units =
      work.units * static_cast<double>(Send(
                       server, 2, [&] { return RequestFor(work, maker, next_order); },
                       [&count] { return --count > 1; }));
  const double seconds = watch.seconds();
  Must(server.api().Post("/_flush"));
  server.AwaitQuiet();
  return {(server.cpu_seconds() - cpu) * 1e6 / units, units / seconds};
}

Cost MeasureLoad(Server& server, const OrderMaker& maker, std::string_view index) {
  const double cpu = server.cpu_seconds();
  server.Load(maker.count, [&maker](int64_t number) { return maker.Order(number); }, index);
  return {(server.cpu_seconds() - cpu) * 1e6 / static_cast<double>(maker.count)};
}

std::string Rounded(double number) {
  if (number < 10) return fmt::format("{:.1f}", number);
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(number)) - 2));
  return fmt::to_string(fmt::group_digits(static_cast<int64_t>(std::round(number / unit) * unit)));
}

}  // namespace ordex::bench
