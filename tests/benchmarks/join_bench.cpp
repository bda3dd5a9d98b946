#include <sys/resource.h>

#include <fstream>

#include "base/timestamp.h"
#include "tests/benchmarks/measure.h"

// `ordex load` on tables of orders, of two items for each, and of sellers and products.
namespace ordex::bench {
namespace {

constexpr int64_t kSellerCount = 100'000;
constexpr std::string_view kPipeline = R"(
tz = "Asia/Shanghai"
money = "major"

[tables.orders]
file = "orders.csv"
key = "id"
fields = { order_id = "id", buyer_id = "buyer", status = "status", created_at = "created", paid_at = "paid" }

[tables.items]
file = "items.csv"
key = ["order", "line"]
parent = "orders"
on = "order"
into = "items"
fields = { merchant_id = "seller", items.sku_id = "product", items.price = "price", items.quantity = "quantity" }

[tables.sellers]
file = "sellers.csv"
key = "id"
parent = "items"
via = "seller"
join = "disk"
fields = { seller_city = "city" }

[tables.products]
file = "products.csv"
key = "id"
parent = "items"
via = "product"
fields = { items.title = "title" }

[totals]
amount = { sum = "items.price", times = "items.quantity" }
)";

void WriteTable(const std::string& path, std::string_view header, int64_t count,
                const std::function<std::string(int64_t)>& row_at) {
  std::ofstream file(path);
  file << header << '\n';
  for (int64_t number = 0; number < count; ++number) file << row_at(number) << '\n';
}

void WriteTables(const TempFolder& folder, int64_t size) {
  const auto time = [](int64_t seconds) {
    return FormatTimestamp(1000 * (1'783'000'000 + seconds)).substr(0, 19).replace(10, 1, " ");
  };
  WriteTable(folder / "orders.csv", "id,buyer,status,created,paid", size, [&](int64_t order) {
    return fmt::format("{},u{},{},{},{}", 520'000'000'000 + order, Scatter(order, 1) % size,
                       order % 9 == 0 ? "closed" : "done", time(3 * order), time((3 * order) + 99));
  });
  WriteTable(
      folder / "items.csv", "order,line,seller,product,price,quantity", 2 * size,
      [&](int64_t item) {
        constexpr int64_t kStride = 1'000'003;  // A prime, so that the items come in no order.
        const int64_t order = item * kStride % size;
        const uint64_t bits = Scatter(item, 2);
        return fmt::format("{},{},s{},p{},{}.{:02},{}", 520'000'000'000 + order, item / size,
                           order % 4 == 0 ? 0 : Scatter(order, 3) % kSellerCount, bits % 200'000,
                           (bits >> 20) % 400, (bits >> 32) % 100, 1 + ((bits >> 40) % 3));
      });
  WriteTable(folder / "sellers.csv", "id,city", kSellerCount,
             [](int64_t seller) { return fmt::format("s{},city {}", seller, seller % 341); });
  WriteTable(folder / "products.csv", "id,title", 200'000, [](int64_t product) {
    return fmt::format("p{},\"kind{}, size {}\"", product, product % 977, product % 43);
  });
}

}  // namespace

void RunJoin(int64_t size) {
  const TempFolder folder;
  WriteTables(folder, size);
  const std::string pipeline = folder.Write("pipeline.toml", kPipeline);
  Server server;
  fmt::print(
      "\n| {} orders | Seconds | Orders a second | Peak memory of `load`, MB | Heap of `serve`, MB "
      "|\n| --- | ---: | ---: | ---: | ---: |\n",
      Rounded(static_cast<double>(size)));
  for (const bool is_dry : {true, false}) {
    std::vector<std::string> command = {ORDEX_BINARY, "load",      pipeline,
                                        "--from",     folder / "", "--json"};
    if (is_dry) command.emplace_back("--dry-run");
    const Stopwatch watch;
    Process load(command, {"ORDEX_URL=http://" + server.address().ToString(),
                           fmt::format("ORDEX_ADMIN_KEY={}", kTestAdminKey)});
    Require(load.Wait() == 0 && load.output().starts_with(fmt::format(R"({{"stored":{},)", size)),
            load.output());
    const double seconds = watch.seconds();
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    fmt::print("| {} | {} | {} | {} | {} |\n",
               is_dry ? "The join alone (`--dry-run`)" : "Joined and stored in `serve`",
               Rounded(seconds), Rounded(static_cast<double>(size) / seconds),
               Rounded(static_cast<double>(usage.ru_maxrss) * 1024 / 1e6),
               Rounded(server.heap_megabytes()));
  }
  Require(server.api().Get("/orders/_count").At("count") == std::to_string(size),
          "every order is there");
}

}  // namespace ordex::bench
