#include "tests/benchmarks/bench.h"

#include <unistd.h>

#include <algorithm>
#include <random>

#include "base/text.h"

namespace ordex::bench {

using namespace std::chrono_literals;

Server::Server()
    : process_({ORDEX_BINARY, "serve", "--data", folder_ / "data", "--listen", "127.0.0.1:0"},
               {std::string("ORDEX_ADMIN_KEY=") + kTestAdminKey}),
      address_(process_.AwaitAddress()),
      api_(address_) {}

void Server::Load(const std::vector<std::string>& orders) {
  std::string lines;
  for (const std::string& order : orders) {
    lines.append(order).append("\n");
    if (lines.size() > (4 << 20) || &order == &orders.back()) api_.Import(std::exchange(lines, {}));
  }
  Must(api_.Post("/_flush"));
  AwaitQuiet();
}

void Server::AwaitQuiet() const {
  for (double before = -1; cpu_seconds() - before > 0.05; std::this_thread::sleep_for(1500ms))
    before = cpu_seconds();
}

double Server::cpu_seconds() const {
  const std::string stat = *ReadFile(fmt::format("/proc/{}/stat", process_.id()));
  const std::vector<std::string_view> fields = Split(stat, ' ');
  return (ParseNumber<double>(fields[13]).value_or(0) +
          ParseNumber<double>(fields[14]).value_or(0)) /
         static_cast<double>(sysconf(_SC_CLK_TCK));
}

double Server::heap_megabytes() const {
  const std::string status = *ReadFile(fmt::format("/proc/{}/status", process_.id()));
  return std::stod(status.substr(status.find("RssAnon:") + 8)) / 1000;
}

double Server::disk_megabytes(std::string_view name) const {
  double bytes = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(fmt::format("{}/{}", folder_ / "data", name)))
    bytes += entry.is_regular_file() ? static_cast<double>(entry.file_size()) : 0;
  return bytes / 1e6;
}

ListProbe::ListProbe(const Address& server, std::vector<std::string> merchants)
    : thread_([this, server, merchants = std::move(merchants)](const std::stop_token& stop) {
        Api api(server);
        std::mt19937 random(1);  // NOLINT(cert-*)
        // Timed from when each was due, so that a stall counts for every request that it holds up.
        for (auto due = std::chrono::steady_clock::now(); !stop.stop_requested(); due += 2ms) {
          std::this_thread::sleep_until(due);
          Must(api.Get(
              fmt::format("/v1/merchants/{}/orders", merchants[random() % merchants.size()])));
          millis_.push_back(
              std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - due)
                  .count());
        }
      }) {}

double ListProbe::StopAndGetP99() {
  thread_ = {};
  std::ranges::sort(millis_);
  return millis_[millis_.size() * 99 / 100];
}

std::vector<std::string> ValuesOf(const std::vector<std::string>& orders, std::string_view field) {
  std::vector<std::string> values;
  values.reserve(orders.size());
  JsonDocument json;
  for (const std::string& order : orders)
    values.emplace_back((**json.ParseObject(order))[field].text);
  return values;
}

Answer Must(Answer answer) {
  Require(answer.status() / 100 == 2, answer.body());
  return answer;
}

}  // namespace ordex::bench
