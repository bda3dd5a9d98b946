#include <algorithm>

#include "tests/benchmarks/bench.h"

namespace ordex::bench {
namespace {

using namespace std::chrono_literals;

// With what a careful operator would set: a slice for each core, large batches, and no refreshes.
double TimePeer(const Inputs& inputs, const Address& address, std::string_view mappings,
                const std::string& cut_off) {
  Api peer(address, "", 30min);
  for (const char* index : {"/bench-hot", "/bench-cold"}) {
    peer.Call("DELETE", index);
    Must(peer.Put(
        index,
        fmt::format(
            R"({{"settings":{{"number_of_shards":{},"number_of_replicas":0,"refresh_interval":-1}},"mappings":{}}})",
            CoreCount(), mappings)));
  }
  const std::vector<std::string> ids = ValuesOf(inputs.orders, "order_id");
  const std::vector<std::string> merchants = ValuesOf(inputs.orders, "merchant_id");
  std::string bulk;
  for (size_t i = 0; i < ids.size(); ++i) {
    bulk += fmt::format("{{\"index\":{{\"_id\":\"{}\",\"routing\":\"{}\"}}}}\n{}\n", ids[i],
                        merchants[i], inputs.orders[i]);
    if (bulk.size() > (4 << 20) || i + 1 == ids.size())
      Must(peer.Post("/bench-hot/_bulk?filter_path=errors", std::exchange(bulk, {})));
  }
  Must(peer.Post("/bench-hot/_flush"));
  Must(peer.Post("/bench-hot/_refresh"));
  std::this_thread::sleep_for(30s);  // For its merges.

  const std::string query =
      fmt::format(R"("query":{{"range":{{"created_at":{{"lt":"{}"}}}}}})", cut_off);
  const Stopwatch watch;
  const Answer copied = Must(peer.Post(
      "/_reindex?slices=auto&refresh=true",
      fmt::format(
          R"({{"source":{{"index":"bench-hot","size":5000,{}}},"dest":{{"index":"bench-cold"}}}})",
          query)));
  const double copy_seconds = watch.seconds();
  const Answer deleted = Must(peer.Post(
      "/bench-hot/_delete_by_query?slices=auto&scroll_size=5000&refresh=true", "{" + query + "}"));
  const double seconds = watch.seconds();
  fmt::print("peer: copied {} orders in {:.1f} s, and deleted {} in {:.1f} s\n",
             copied.At("created"), copy_seconds, deleted.At("deleted"), seconds - copy_seconds);
  Must(peer.Call("DELETE", "/bench-hot,bench-cold"));
  return seconds;
}

double TimeArchive(Server& server, const std::string& cut_off, std::string_view options) {
  const double cpu_before = server.cpu_seconds();
  const Stopwatch watch;
  const Answer done = Must(server.api().Migrate(
      "/v1/admin/archive", fmt::format(R"({{"before":"{}"{}}})", cut_off, options)));
  const double seconds = watch.seconds();
  fmt::print("{}: {} orders in {:.1f} s and {:.1f} CPU s; the longest fence took {} ms\n",
             done.At("state"), done.At("moved_orders"), seconds, server.cpu_seconds() - cpu_before,
             done.At("longest_fence_ms"));
  return seconds;
}

}  // namespace

void RunArchive(const Inputs& inputs) {
  std::vector<std::string> times = ValuesOf(inputs.orders, "created_at");
  std::ranges::sort(times);
  const std::string cut_off = times[times.size() / 2];
  const std::vector<std::string> merchants = ValuesOf(inputs.orders, "merchant_id");

  fmt::print("Archiving the older half at the default rate, beside lists\n");
  std::optional<Server> server(std::in_place);
  server->Load(inputs.orders);
  ListProbe idle(server->address(), merchants);
  std::this_thread::sleep_for(10s);
  const double idle_p99 = idle.StopAndGetP99();
  ListProbe moving(server->address(), merchants);
  TimeArchive(*server, cut_off, "");
  fmt::print("list p99: {:.2f} ms idle, {:.2f} ms during the move\n", idle_p99,
             moving.StopAndGetP99());

  fmt::print("The same with no limit on the rate\n");
  server.emplace();
  server->Load(inputs.orders);
  const double hot_megabytes = server->disk_megabytes("");
  const double seconds = TimeArchive(*server, cut_off, R"(,"rate":0)");
  const double cpu_before = server->cpu_seconds();
  server->AwaitQuiet();
  fmt::print(
      "all orders took {:.0f} MB in hot; half take {:.0f} MB in cold, after {:.1f} CPU s of "
      "packing\n",
      hot_megabytes, server->disk_megabytes("shard-5"), server->cpu_seconds() - cpu_before);
  if (!inputs.peer) return;
  const Answer mapping = Must(server->api().Get("/orders/_mapping"));
  server.reset();
  fmt::print("ordex is {:.1f} times as fast\n",
             TimePeer(inputs, *inputs.peer, mapping["orders"]["mappings"].raw, cut_off) / seconds);
}

}  // namespace ordex::bench
