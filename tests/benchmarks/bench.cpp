#include "tests/benchmarks/bench.h"

#include <algorithm>
#include <ctime>
#include <future>
#include <random>

#include "base/text.h"
#include "tests/support/relay.h"

namespace ordex::bench {

using namespace std::chrono_literals;

Server::Server(Kind kind) {
  if (kind == Kind::kCluster) {
    StartCluster();
  } else {
    Restart(kind);
  }
}

void Server::Start(const std::vector<std::string>& command) {
  const std::vector<std::string> secrets = {std::string("ORDEX_ADMIN_KEY=") + kTestAdminKey,
                                            std::string("ORDEX_CLUSTER_SECRET=") + kTestAdminKey};
  address_ = processes_.emplace_back(command, secrets).AwaitAddress();
  api_.emplace(address_, kTestAdminKey, 30min);
}

void Server::Restart(Kind kind) {
  processes_.clear();
  std::vector<std::string> command = {ORDEX_BINARY,     "serve",    "--data",
                                      folder_ / "data", "--listen", "127.0.0.1:0"};
  if (kind == Kind::kServeOnOneCore) command.insert(command.begin(), {"taskset", "-c", "0"});
  Start(command);
}

void Server::StartCluster() {
  const Address etcd = FreeAddress();
  processes_.emplace_back(EtcdCommand(folder_ / "etcd", etcd));
  for (const char* zone : {"a", "b"})
    Start({ORDEX_BINARY, "node", "--data", folder_ / fmt::format("data/{}", zone), "--listen",
           FreeAddress().ToString(), "--etcd", etcd.ToString(), "--cluster", "hot-1", "--zone",
           zone});
  Start({ORDEX_BINARY, "proxy", "--data", folder_ / "proxy", "--listen", "127.0.0.1:0", "--etcd",
         etcd.ToString()});
  Require(
      Eventually([this] { return api().Get("/v1/admin/status").At("nodes.up") == "true,true"; }),
      "the nodes come up");
  Must(api().Post("/v1/admin/clusters", R"({"name":"hot-1","tier":"hot","shards":4})"));
  Require(Eventually([this] { return api().Get("/v1/admin/status").At("settled") == "true"; }),
          "the shards are placed");
}

void Server::Load(const std::vector<std::string>& orders) {
  Load(std::ssize(orders), [&orders](int64_t number) { return orders[number]; });
}

void Server::Load(int64_t count, const std::function<std::string(int64_t)>& order_at,
                  std::string_view index) {
  constexpr size_t kBatchBytes = size_t{2} << 20;
  std::future<void> sent;
  std::string lines;
  for (int64_t number = 0; number < count; ++number) {
    lines.append(order_at(number)).append("\n");
    if (lines.size() < kBatchBytes && number + 1 < count) continue;
    sent = {};
    sent = std::async(std::launch::async, [this, index, batch = std::exchange(lines, {})] {
      const Answer answer = Must(api().Post(fmt::format("/v1/import?index={}", index), batch));
      Require(answer["rejected"].size == 0, answer.body());
    });
  }
  sent = {};
  Must(api().Post("/_flush"));
  AwaitQuiet();
}

void Server::AwaitQuiet() const {
  for (double before = -1; cpu_seconds() - before > 0.05; std::this_thread::sleep_for(1s))
    before = cpu_seconds();
}

double Server::cpu_seconds() const {
  double seconds = 0;
  for (const Process& process : processes_) {
    clockid_t clock = 0;
    timespec time{};
    Require(clock_getcpuclockid(process.id(), &clock) == 0 && clock_gettime(clock, &time) == 0,
            "the server is running");
    seconds += static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) / 1e9);
  }
  return seconds;
}

double Server::heap_megabytes() const {
  double megabytes = 0;
  for (const Process& process : processes_) {
    const std::string status = *ReadFile(fmt::format("/proc/{}/status", process.id()));
    megabytes += std::stod(status.substr(status.find("RssAnon:") + 8)) / 1000;
  }
  return megabytes;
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
          const Stopwatch watch;
          Must(api.Get(
              fmt::format("/v1/merchants/{}/orders", merchants[random() % merchants.size()])));
          longest_ = std::max(longest_, 1e3 * watch.seconds());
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
