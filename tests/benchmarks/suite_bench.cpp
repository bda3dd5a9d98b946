#include <fmt/format.h>

#include "base/files.h"
#include "tests/benchmarks/chart.h"
#include "tests/benchmarks/works.h"

// Every interface, at each size.
namespace ordex::bench {
namespace {

class Table {
 public:
  void Add(std::string_view name, double value) {
    const auto row = std::ranges::find(rows_, name, &ChartRow::name);
    (row != rows_.end() ? *row : rows_.emplace_back(ChartRow{std::string(name)}))
        .micros.push_back(value);
    fmt::print(stderr, "{}: {}\n", name, Rounded(value));
  }

  void Print(std::string_view heading, const std::vector<std::string>& columns) const {
    fmt::print("\n| {} | {} |\n| --- |", heading, fmt::join(columns, " | "));
    for (size_t i = 0; i < columns.size(); ++i) fmt::print(" ---: |");
    for (const ChartRow& row : rows_) {
      fmt::print("\n| {} |", row.name);
      for (const double value : row.micros) fmt::print(" {} |", Rounded(value));
    }
    fmt::print("\n");
  }

  [[nodiscard]] const std::vector<ChartRow>& rows() const { return rows_; }

 private:
  std::vector<ChartRow> rows_;
};

// `run` returns how many orders it has handled.
double MicrosForEach(Server& server, const std::function<double()>& run) {
  const double cpu = server.cpu_seconds();
  const double count = run();
  return (server.cpu_seconds() - cpu) * 1e6 / count;
}

void MeasureStreams(Server& server, Table& costs) {
  costs.Add("Export, an order", MicrosForEach(server, [&] {
              const Answer all =
                  Must(server.api().Get("/v1/merchants/m0/export?created_from=2026-11-15"));
              return static_cast<double>(std::ranges::count(all.body(), '\n'));
            }));
  costs.Add("Scroll, an order", MicrosForEach(server, [&] {
              double count = 0;
              for (Answer page = Must(server.api().Get("/orders/_search?scroll=1m&size=1000"));
                   count < 100'000 && page["hits"]["hits"].size > 0;
                   page = Must(server.api().Get("/_search/scroll/" + page.At("_scroll_id"))))
                count += page["hits"]["hits"].size;
              Must(server.api().Call("DELETE", "/_search/scroll/_all"));
              return count;
            }));
}

void MeasureMove(Server& server, Table& costs) {
  Must(server.api().Post("/v1/admin/clusters", R"({"name":"own","tier":"dedicated","shards":1})"));
  costs.Add("Moving a merchant, an order", MicrosForEach(server, [&] {
              Require(server.api()
                              .Migrate("/v1/admin/merchants/m1/move", R"({"to":"own","rate":0})")
                              .At("state") == "done",
                      "the move succeeds");
              return std::stod(server.api().Get("/v1/merchants/m1/orders").At("total"));
            }));
}

void MeasureSize(int64_t size, Server::Kind kind, Table& costs, Table& facts) {
  const OrderMaker maker{size};
  Server server(kind);
  costs.Add("Import, an order", MeasureLoad(server, maker).cpu_micros);
  facts.Add("Disk, MB", server.disk_megabytes());
  facts.Add("Heap after the import, MB", server.heap_megabytes());
  for (const Work& work : kReads)
    costs.Add(work.name, MeasureReads(server, maker, work).cpu_micros);
  MeasureStreams(server, costs);
  costs.Add(kBulkUpdate.name, MeasureWrites(server, maker, kBulkUpdate, 200).cpu_micros);
  costs.Add(kEvents.name, MeasureWrites(server, maker, kEvents, 100).cpu_micros);
  costs.Add(kPatch.name, MeasureWrites(server, maker, kPatch, 2000).cpu_micros);
  facts.Add("Heap after the updates, MB", server.heap_megabytes());
  if (kind == Server::Kind::kCluster) return;
  MeasureMove(server, costs);
  // With a log to replay, as after a crash.
  Must(server.api().Post("/v1/import", maker.Order(0)));
  const Stopwatch watch;
  server.Restart();
  Must(server.api().Get("/v1/orders"));
  facts.Add("From a kill to the first list, seconds", watch.seconds());
}

}  // namespace

void RunSuite(const std::vector<int64_t>& sizes, Server::Kind kind, const std::string& chart_path) {
  Table costs;
  Table facts;
  std::vector<std::string> columns;
  for (const int64_t size : sizes) {
    columns.push_back(Rounded(static_cast<double>(size)) + " orders");
    MeasureSize(size, kind, costs, facts);
  }
  costs.Print("CPU µs", columns);
  facts.Print("", columns);
  if (chart_path.empty()) return;
  std::vector<ChartRow> rows = costs.rows();
  for (ChartRow& row : rows) std::erase(row.name, '`');
  Require(WriteFileDurably(chart_path, DrawChart("CPU time of ordex serve", columns, rows)).ok(),
          "the chart can be written");
}

}  // namespace ordex::bench
