#include <algorithm>
#include <thread>

#include "base/json_writer.h"
#include "base/text.h"
#include "cli/api_client.h"
#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "cli/table.h"

namespace ordex {
namespace {

using namespace std::chrono_literals;

constexpr const char* kStatusPath = "/v1/admin/status";

void PrintStatus(const Json& status) {
  std::vector<std::vector<std::string>> rows = {
      {"CLUSTER", "TIER", "SHARD", "HEALTH", "ORDERS", "PRIMARY", "REPLICAS", "NOTE"}};
  for (const Json& cluster : status["clusters"]) {
    for (const Json& shard : cluster["shards"]) {
      std::string note = CellAt(shard, shard["problem"].is_null() ? "digests" : "problem");
      if (note.empty() && shard["joining"].size > 0)
        note = "waiting for " + CellAt(shard, "joining");
      rows.push_back({CellAt(cluster, "name"), CellAt(cluster, "tier"), CellAt(shard, "id"),
                      CellAt(shard, "health"), CellAt(shard, "orders"), CellAt(shard, "primary"),
                      CellAt(shard, "replicas"), note});
    }
  }
  const std::string problem = CellAt(status, "problem");
  fmt::print(
      "Health: {}{}\n\n{}", status["health"].text, problem.empty() ? "" : "; " + Printable(problem),
      rows.size() > 1 ? FormatTable(rows)
                      : "There is no cluster yet; add one with `ordex admin cluster add`.\n");
  if (const Json& migration = status["migration"]; migration.is_object()) {
    fmt::print("\nMigration {} ({}) is {}: {} of {} orders are copied.\n", migration["id"].text,
               migration["kind"].text, migration["state"].text, migration["copied_orders"].text,
               migration["total_orders"].text);
  }
  for (const Json& advice : status["advice"])
    fmt::print("\nAdvice: {}. Run:\n  {}\n", Printable(advice["problem"].text),
               Printable(advice["command"].text));
  if (status["nodes"].size == 0) return;
  fmt::print("\n{}", FormatTable(status["nodes"],
                                 {"name", "cluster", "zone", "up", "drained", "copies", "primaries",
                                  "problem"},
                                 120));
}

void PrintRoute(const Json& route) {
  fmt::print("{} is on the cluster {}: {}.\n\n{}", Printable(route["merchant"].text),
             route["cluster"].text, route["reason"].text,
             FormatTable(route["shards"], {"id", "primary"}, 60));
  if (const Json& archive = route["archive"]; archive.is_object()) {
    fmt::print("\nIts archived orders are on shard {} of {}.\n", archive["shard"].text,
               archive["cluster"].text);
  }
  if (const Json& order = route["order"]; order.is_object()) {
    fmt::print("\nThe order {} belongs on shard {}.\n", Printable(order["id"].text),
               order["shard"].text);
  }
}

// Polls the status until `count_left` gives 0. Gives up when that has not changed for `patience`.
absl::Status AwaitStatus(std::chrono::seconds patience,
                         const std::function<size_t(const Json&)>& count_left) {
  ASSIGN_OR_RETURN(const auto client, ClientFromEnvironment());
  static_cast<void>(std::fflush(stdout));
  const ProgressBar progress;
  size_t most = 0;
  size_t last = 0;
  for (auto changed_at = std::chrono::steady_clock::now();
       std::chrono::steady_clock::now() - changed_at < patience;) {
    ASSIGN_OR_RETURN(const std::string reply, client->Call("GET", kStatusPath).Get());
    JsonDocument json;
    ASSIGN_OR_RETURN(const Json* status, json.ParseObject(reply));
    const size_t left = count_left(*status);
    progress.Erase();
    if (left == 0) return absl::OkStatus();
    if (std::exchange(last, left) != left) changed_at = std::chrono::steady_clock::now();
    most = std::max(most, left);
    progress.Draw(static_cast<double>(most - left) / static_cast<double>(most), most - left,
                  "shards");
    std::this_thread::sleep_for(100ms);
  }
  progress.Erase();
  return Error(Fault::kUnavailable,
               "{} shards are not there yet; it goes on, and `ordex admin status` shows how far",
               last);
}

}  // namespace

absl::Status RunStatus(const ClusterFlags& flags, bool json) {
  return CallAndPrint("GET", fmt::format("{}?digests={}", kStatusPath, flags.digests), "", json,
                      PrintStatus);
}

absl::Status RunRoute(const ClusterFlags& flags, bool json) {
  const std::string query = flags.order.empty() ? "" : "?order=" + PercentEncode(flags.order);
  return CallAndPrint(
      "GET", fmt::format("/v1/admin/merchants/{}/route{}", PercentEncode(flags.name), query), "",
      json, PrintRoute);
}

absl::Status RunClusterAdd(const ClusterFlags& flags, bool json) {
  std::string body;
  JsonWriter out(body);
  out.BeginObject()
      .Key("name")
      .String(flags.name)
      .Key("tier")
      .String(flags.tier)
      .Key("shards")
      .Integer(flags.shards);
  if (flags.replicas) out.Key("replicas").Integer(*flags.replicas);
  out.EndObject();
  RETURN_IF_ERROR(CallAndPrint("POST", "/v1/admin/clusters", body, json, [](const Json& added) {
    fmt::print("Added the {} cluster {}, with {} shards and {} of the 1024 slots.\n",
               added["tier"].text, added["name"].text, added["shards"].text, added["slots"].text);
  }));
  if (flags.detach) return absl::OkStatus();
  // Without a node there is nothing to wait for: processes may start in any order.
  return AwaitStatus(30s, [&](const Json& status) {
    size_t left = 0;
    bool has_node = false;
    for (const Json& node : status["nodes"])
      has_node |= node["cluster"].text == flags.name && node["up"].text == "true";
    for (const Json& cluster : status["clusters"]) {
      for (const Json& shard : cluster["shards"])
        left += cluster["name"].text == flags.name && shard["health"].text == "red" ? 1 : 0;
    }
    if (!has_node && left > 0)
      fmt::print(stderr, "Its shards are unavailable until a node runs with --cluster {}.\n",
                 flags.name);
    return has_node ? left : 0;
  });
}

absl::Status RunDrain(const ClusterFlags& flags, DrainAction action, bool json) {
  const std::string path =
      fmt::format("/v1/admin/{}/{}/{}", action.is_zone ? "zones" : "nodes",
                  PercentEncode(flags.name), action.drained ? "drain" : "undrain");
  RETURN_IF_ERROR(CallAndPrint("POST", path, "", json, [&](const Json&) {
    fmt::print("{} {}.\n", action.drained ? "Draining" : "Returned to service:", flags.name);
  }));
  if (flags.detach || !action.drained) return absl::OkStatus();
  RETURN_IF_ERROR(AwaitStatus(600s, [&](const Json& status) {
    size_t left = 0;
    for (const Json& node : status["nodes"]) {
      if (node[action.is_zone ? "zone" : "name"].text == flags.name)
        left += ParseNumber<size_t>(node["copies"].text).value_or(0);
    }
    return left;
  }));
  if (!json) fmt::print("It holds no copy that is in use, and can be stopped.\n");
  return absl::OkStatus();
}

}  // namespace ordex
