#include "base/text.h"
#include "tests/benchmarks/works.h"

// The operator's commands, through the real binary.
namespace ordex::bench {

void RunBackup(int64_t size) {
  const OrderMaker maker{size};
  const TempFolder folder;
  fmt::print("\n| {} orders | Seconds | Its output |\n| --- | ---: | --- |\n",
             Rounded(static_cast<double>(size)));
  const auto time = [](std::string_view what, const Server& server,
                       std::vector<std::string> words) {
    words.insert(words.begin(), {ORDEX_BINARY, "admin"});
    words.emplace_back("--json");
    const Stopwatch watch;
    Process command(words, {"ORDEX_URL=http://" + server.address().ToString(),
                            fmt::format("ORDEX_ADMIN_KEY={}", kTestAdminKey)});
    const int code = command.Wait();
    Require(code == 0, command.output());
    fmt::print("| {} | {:.2f} | {:.120} |\n", what, watch.seconds(), Trim(command.output()));
  };
  const std::string backups = folder / "backups";
  {
    Server server;
    server.Load(size, [&maker](int64_t number) { return maker.Order(number); });
    time("A check", server, {"check"});
    time("The first backup", server, {"backup", backups});
    static_cast<void>(
        MeasureWrites(server, maker, kBulkUpdate,
                      static_cast<int>(std::max<int64_t>(size / 100 / kBulkUpdate.units, 1))));
    time("The next, after updating a hundredth", server, {"backup", backups});
    time("Verifying both", server, {"backup", backups, "--verify"});
  }
  time("A restore", Server(), {"restore", backups});
}

}  // namespace ordex::bench
