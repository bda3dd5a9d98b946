#pragma once

#include <string>

#include "tests/benchmarks/bench.h"
#include "tests/benchmarks/order_maker.h"

namespace ordex::bench {

// One kind of request. OrderMaker::Fill() makes each one of them.
struct Work {
  std::string_view name;
  std::string_view request;  // A method, a target and a body, with spaces between.
  // If set, the body has this so many times in place of its @, each time filled anew.
  std::string_view part;
  int part_count = 0;
  int units = 1;  // The cost is given for one of so many orders.
};

struct Cost {
  double cpu_micros = 0;  // Of the server, for one unit.
  double per_second = 0;
  double wall_millis = 0;  // Of one request, on average.
};

// Sends such requests over that many connections, for about half a second after as long a warm-up.
[[nodiscard]] Cost MeasureReads(Server& server, const OrderMaker& maker, const Work& work,
                                int connections = 4);
// Sends `count` of them for the newest tenth of the orders, and charges the merges that follow too.
[[nodiscard]] Cost MeasureWrites(Server& server, const OrderMaker& maker, const Work& work,
                                 int count);
[[nodiscard]] Cost MeasureLoad(Server& server, const OrderMaker& maker,
                               std::string_view index = "orders");

// With two or three digits, and commas.
[[nodiscard]] std::string Rounded(double number);

// The sizes are numbers of orders. Each prints Markdown.
void RunSuite(const std::vector<int64_t>& sizes, Server::Kind kind, const std::string& chart_path);
void RunChurn(int64_t size);
void RunShapes();
void RunCores(int64_t size);
void RunBackup(int64_t size);
void RunJoin(int64_t size);
void RunReports(int64_t size, const std::optional<Address>& peer);

}  // namespace ordex::bench
