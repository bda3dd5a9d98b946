#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "tests/support/api.h"
#include "tests/support/process.h"

// What the benchmarks share. docs/performance.md says how to run them.
namespace ordex::bench {

struct Inputs {
  std::vector<std::string> orders;  // As JSON.
  std::optional<Address> peer;      // An OpenSearch to compare with.
};

// A real `ordex serve` on an empty folder, or etcd, a proxy and two nodes that each have every
// shard.
class Server {
 public:
  enum class Kind : uint8_t { kServe, kServeOnOneCore, kCluster };

  explicit Server(Kind kind = Kind::kServe);

  // Imports the orders, and waits until the merges that follow are over.
  void Load(const std::vector<std::string>& orders);
  void Load(int64_t count, const std::function<std::string(int64_t)>& order_at,
            std::string_view index = "orders");
  // Waits until the processes use next to no CPU.
  void AwaitQuiet() const;
  // Kills `serve` and starts it again, perhaps as the other kind.
  void Restart(Kind kind = Kind::kServe);

  [[nodiscard]] const Address& address() const { return address_; }
  [[nodiscard]] Api& api() { return *api_; }
  [[nodiscard]] double cpu_seconds() const;
  [[nodiscard]] double heap_megabytes() const;
  // Of everything in the data folder under that name.
  [[nodiscard]] double disk_megabytes(std::string_view name = "") const;

 private:
  void Start(const std::vector<std::string>& command);
  void StartCluster();

  TempFolder folder_;
  std::deque<Process> processes_;
  Address address_;
  std::optional<Api> api_;
};

// Asks for the first page of random merchants' lists, 500 times a second, until it is stopped.
class ListProbe {
 public:
  ListProbe(const Address& server, std::vector<std::string> merchants);
  // In milliseconds.
  double StopAndGetP99();
  // From sending one to its answer. Requires: it has been stopped.
  [[nodiscard]] double longest() const { return longest_; }

 private:
  std::vector<double> millis_;
  double longest_ = 0;
  std::jthread thread_;
};

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// The text of that top-level field in each order.
[[nodiscard]] std::vector<std::string> ValuesOf(const std::vector<std::string>& orders,
                                                std::string_view field);
// Stops the benchmark unless the request succeeded.
Answer Must(Answer answer);

void RunArchive(const Inputs& inputs);
void RunEvents(const Inputs& inputs);
void RunTenants(const Inputs& inputs);

}  // namespace ordex::bench
