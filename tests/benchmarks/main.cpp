#include <fstream>
#include <map>

#include "base/text.h"
#include "tests/benchmarks/measure.h"

namespace ordex::bench {
namespace {

constexpr std::string_view kUsage = R"(usage: ordex_bench serve|cluster SIZE,... [CHART.svg]
       ordex_bench backup|churn|cores|join SIZE
       ordex_bench reports SIZE [OPENSEARCH_HOST:PORT]
       ordex_bench shapes
       ordex_bench archive|events|tenants ORDERS.jsonl [OPENSEARCH_HOST:PORT]
)";

bool RunOnFile(const std::vector<std::string>& words) {
  const std::map<std::string_view, void (*)(const Inputs&)> benchmarks = {
      {"archive", RunArchive}, {"events", RunEvents}, {"tenants", RunTenants}};
  Inputs inputs;
  std::ifstream file(words[1]);
  for (std::string line; std::getline(file, line);) inputs.orders.push_back(line);
  if (inputs.orders.empty() || !benchmarks.contains(words[0])) return false;
  if (!words[2].empty()) inputs.peer = *ParseAddress(words[2]);
  benchmarks.at(words[0])(inputs);
  return true;
}

bool Run(std::vector<std::string> words) {
  words.resize(3);
  std::vector<int64_t> sizes;
  for (const std::string_view size : Split(words[1], ','))
    sizes.push_back(ParseNumber<int64_t>(size).value_or(0));
  const bool has_sizes = std::ranges::min(sizes) > 0;
  if (words[0] == "shapes") {
    RunShapes();
  } else if (has_sizes && (words[0] == "serve" || words[0] == "cluster")) {
    RunSuite(sizes, words[0] == "serve" ? Server::Kind::kServe : Server::Kind::kCluster, words[2]);
  } else if (has_sizes && (words[0] == "churn" || words[0] == "cores")) {
    (words[0] == "churn" ? RunChurn : RunCores)(sizes[0]);
  } else if (has_sizes && words[0] == "reports") {
    RunReports(sizes[0], words[2].empty() ? std::nullopt : std::optional(*ParseAddress(words[2])));
  } else if (has_sizes && (words[0] == "join" || words[0] == "backup")) {
    (words[0] == "join" ? RunJoin : RunBackup)(sizes[0]);
  } else {
    return RunOnFile(words);
  }
  return true;
}

}  // namespace
}  // namespace ordex::bench

int main(int argc, char** argv) {
  static_cast<void>(std::setvbuf(stdout, nullptr, _IOLBF, 0));
  if (ordex::bench::Run({argv + 1, argv + argc})) return 0;
  fmt::print(stderr, "{}", ordex::bench::kUsage);
  return 2;
}
