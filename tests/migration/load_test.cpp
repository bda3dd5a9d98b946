#include "tests/support/command_test.h"
#include "tests/support/shop_tables.h"

namespace ordex {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kOrders =
    "[tables.o]\nfile='o.csv'\nkey='id'\nfields={order_id='id',created_at='at',merchant_id={"
    "default='m'}}\n";
constexpr std::string_view kItems =
    "[tables.i]\nfile='i-*.jsonl'\nparent='o'\non='order'\ninto='items'\n";

class LoadTest : public CommandTest {
 protected:
  std::string Load(std::string_view pipeline, int exit_code, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"load", folder_.Write("p.toml", pipeline), "--from", folder_ / ""});
    return Run(more, exit_code);
  }

  void Send(std::string_view id, std::string_view change) {
    ASSERT_EQ(api()
                  .Post("/v1/events",
                        fmt::format(
                            R"({{"merchant_id":"m","order_id":"{}","source":"s","version":1,{}}})",
                            id, change))
                  .At("accepted"),
              "1");
  }
};

TEST_F(LoadTest, JoinsInMemoryAndOnDiskGiveWhatLoopsOverTheTablesGive) {
  Random random(1);
  ShopTables tables(random, 2500);
  // In one megabyte every partition spills, and the large seller is salted.
  for (const auto& [join, megabytes] :
       {std::pair("memory", "512"), {"disk", "512"}, {"disk", "1"}}) {
    const std::string index = fmt::format("{}-{}", join, megabytes);
    EXPECT_THAT(Run({"load", tables.Export(folder_, join), "--from", folder_ / "", "--index", index,
                     "--memory-mb", megabytes},
                    1),
                AllOf(HasSubstr("has no rows in items, and so no merchant"),
                      HasSubstr("orders has no good row for the order")));
    EXPECT_EQ(OrdersIn(index), tables.Orders()) << index;
  }
}

TEST_F(LoadTest, AHotKeyMayOutgrowTheMemoryInALookUpButNotInOneOrder) {
  std::string orders = "id,at,shop\n";
  std::string items;
  for (int id = 0; id < 9000; ++id) {
    orders += fmt::format("{},2026-03-01,hot\n", id);
    items += R"({"order":1,"title":"the same order again and again"})"
             "\n";
  }
  static_cast<void>(folder_.Write("o.csv", orders) + folder_.Write("s.csv", "id,name\nhot,Hot") +
                    folder_.Write("i-1.jsonl", items));
  Load(fmt::format("{}[tables.s]\nfile='s.csv'\nkey='id'\nparent='o'\nvia='shop'\njoin='disk'"
                   "\nfields={{channel='name'}}",
                   kOrders),
       0, {"--memory-mb", "1"});
  EXPECT_EQ(api().Get("/v1/orders?channel=Hot").At("total"), "9000");
  EXPECT_THAT(Load(fmt::format("{}{}fields={{items.title='title'}}", kOrders, kItems), 1,
                   {"--memory-mb", "1"}),
              HasSubstr("more than a quarter of --memory-mb"));
}

TEST_F(LoadTest, LinesPastTheCapAreReportedAndStillCounted) {
  static_cast<void>(
      folder_.Write("o.csv", "id,at\n1,2026-03-01") +
      folder_.Write("i-1.jsonl", "{\"order\":1,\"p\":1}\n{\"order\":1,\"p\":\"free\"}") +
      folder_.Write("i-2.jsonl", R"({"Order":"1","p":4})"));
  EXPECT_THAT(
      Load(fmt::format("{}{}max_rows=2\nfields={{items.price={{column='p',replace={{free=0}}}}}}\n["
                       "totals]\namount={{sum='items.price'}}\nn={{count='items'}}",
                       kOrders, kItems),
           1),
      HasSubstr("i-2.jsonl: line 1: the order \"1\" has more than max_rows = 2 lines in items"));
  EXPECT_THAT(
      OrdersIn(),
      ElementsAre(
          R"({"amount":5,"created_at":"2026-03-01T00:00:00Z","items":[{"price":1},{"price":0}],"merchant_id":"m","n":3,"order_id":"1"})"));
}

TEST_F(LoadTest, AColumnThatNoRowOfJsonHasIsAnError) {
  static_cast<void>(folder_.Write("o.csv", "id,at\n1,2026-03-01") +
                    folder_.Write("i-1.jsonl", R"({"order":1})"));
  EXPECT_THAT(Load(fmt::format("{}{}fields={{items.price='p'}}", kOrders, kItems), 1),
              HasSubstr(R"(no row has the column "p")"));
}

TEST_F(LoadTest, AMistakeInThePipelineIsNamed) {
  for (const auto& [more, words] : std::vector<std::pair<std::string, std::string>>{
           {"fiel=1", "line 5: the key \"fiel\" is unknown"},
           {"= =", "line 5"},
           {"tz='Mars'", "is not a time zone"},
           {"[tables.x]\nfile='x'\nkey='a'\nparent='y'", "names a table above"},
           {"[tables.x]\nfile='x'\nkey='a'\nparent='o'", "needs `via`"},
           {std::string(kItems) + "fields={items.a='a',items='b'}", "line 10"},
           {std::string(kItems) + "fields={order_id='a'}", "two tables give"},
           {std::string(kItems) + "fields={items.a='a'}\n[totals]\nt={sum='items.a'}",
            "integer or money"},
           {"", "there is no file"}})
    EXPECT_THAT(Load(std::string(kOrders) + more, 1), HasSubstr(words)) << more;
}

TEST_F(LoadTest, NoUpdateThatArrivesDuringALoadIsLost) {
  const auto path = [](std::string_view id) {
    return fmt::format("/v1/merchants/m/orders/{}", id);
  };
  for (const char* id : {"untouched", "patched", "deleted", "evented-before"})
    api().Import(Order("m", id, 1, R"("status":"old","amount":1,"carrier":"old")"));
  Send("evented-before", R"("set":{"status":"event","carrier":null})");
  const std::string start = api().Post("/v1/import/start").At("start");
  api().Call("PATCH", path("patched"), R"({"status":"patch","carrier":null})");
  api().Call("DELETE", path("deleted"));
  Send("new-evented", R"("set":{"status":"event","receiver":{"city":"Oslo"}})");
  api().Call("PATCH", path("new-evented"), R"({"amount":3})");
  Send("new-deleted", R"("delete":true)");

  std::string lines;
  for (const char* id :
       {"untouched", "patched", "deleted", "evented-before", "new-evented", "new-deleted", "new"})
    lines += Order(
        "m", id, 1,
        R"("status":"load","amount":2,"carrier":"load","receiver":{"city":"load","province":"load"})");
  for (int attempt = 0; attempt < 2; ++attempt) {
    api().Post("/v1/import?mode=load&start=" + start, lines);
    std::vector<std::string> orders;
    for (const char* id : {"untouched", "patched", "deleted", "evented-before", "new-evented",
                           "new-deleted", "new"}) {
      const Answer order = api().Get(path(id));
      orders.push_back(order.status() == 404
                           ? "gone"
                           : fmt::format("{} {} {} {}/{}", order.At("status"), order.At("amount"),
                                         order.At("carrier"), order.At("receiver.city"),
                                         order.At("receiver.province")));
    }
    EXPECT_THAT(orders,
                ElementsAre("load 2 load load/load", "patch 1  /", "gone", "event 2  load/load",
                            "event 3 load Oslo/load", "gone", "load 2 load load/load"));
  }
  static_cast<void>(folder_.Write("o.csv", "id,at\ndeleted,2026-03-01"));
  EXPECT_THAT(Load(kOrders, 0), HasSubstr("Left 1 as they are"));
}

}  // namespace
}  // namespace ordex
