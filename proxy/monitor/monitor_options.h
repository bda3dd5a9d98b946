#pragma once

#include <cstdint>
#include <string>

namespace ordex {

// docs/ordex.toml explains each. A time of 0 between checks is never.
struct MonitorOptions {
  int64_t slow_query_millis = 500;
  int64_t probe_every_millis = int64_t{5} * 60'000;
  int64_t verify_every_millis = int64_t{24} * 3'600'000;

  std::string webhook;
  int64_t alerts_every_millis = 15'000;
  int64_t slow_query_count = 10;
  // Ten full segments. Beyond that a search visits ever more of them, and a lost copy is slow to
  // rebuild.
  int64_t max_shard_orders = 20'000'000;
  int64_t stuck_move_millis = int64_t{10} * 60'000;
  int64_t min_free_disk_percent = 10;
};

}  // namespace ordex
