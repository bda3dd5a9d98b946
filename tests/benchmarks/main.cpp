#include <fstream>
#include <map>
#include <span>

#include "tests/benchmarks/bench.h"

int main(int argc, char** argv) {
  using namespace ordex::bench;  // NOLINT(google-build-using-namespace)
  const std::map<std::string_view, void (*)(const Inputs&)> benchmarks = {
      {"archive", RunArchive}, {"events", RunEvents}, {"tenants", RunTenants}};
  const std::span arguments(argv, argc);
  Inputs inputs;
  std::ifstream file(argc > 2 ? arguments[2] : "");
  for (std::string line; std::getline(file, line);) inputs.orders.push_back(line);
  if (inputs.orders.empty() || !benchmarks.contains(arguments[1])) {
    fmt::print(stderr,
               "usage: ordex_bench archive|events|tenants ORDERS.jsonl [OPENSEARCH_HOST:PORT]\n");
    return 2;
  }
  if (argc > 3) inputs.peer = *ordex::ParseAddress(arguments[3]);
  static_cast<void>(std::setvbuf(stdout, nullptr, _IOLBF, 0));
  benchmarks.find(arguments[1])->second(inputs);
}
