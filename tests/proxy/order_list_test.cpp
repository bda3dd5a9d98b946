#include <algorithm>

#include "tests/support/random.h"
#include "tests/support/test_server.h"

namespace ordex {
namespace {

class OrderListTest : public ServerTest {
 protected:
  Answer List(std::string_view parameters) {
    return api().Get(fmt::format("/v1/merchants/a/orders?{}", parameters));
  }
  std::string Ids(std::string_view parameters) {
    const Answer answer = List(parameters);
    return answer.status() == 200 ? answer.At("orders.order_id") : answer.body();
  }
};

TEST_F(OrderListTest, IsEmptyBeforeTheFirstWrite) {
  EXPECT_EQ(List("counts=status").body(),
            R"({"orders":[],"total":0,"next_cursor":null,"counts":{"status":{}}})");
}

TEST_F(OrderListTest, EachListFilterMatchesAnyOfItsValuesInItsOwnField) {
  const std::vector<std::pair<std::string, std::string>> filters = {
      {"status", R"("status":"x")"},
      {"order_type", R"("order_type":"x")"},
      {"channel", R"("channel":"x")"},
      {"invoice_status", R"("invoice_status":"x")"},
      {"after_sale_status", R"("after_sale_status":"x")"},
      {"buyer_id", R"("buyer_id":"x")"},
      {"sku_id", R"("items":[{"sku_id":"w"},{"sku_id":"x"}])"},
      {"tracking_no", R"("tracking_no":"x")"},
      {"tags", R"("tags":["w","x"])"},
      {"phone", R"("receiver":{"phone":"x"})"},
      {"receiver_name", R"("receiver":{"name":"x"})"}};
  for (const auto& [name, member] : filters)
    api().Import(Order("a", name, 1, member) + Order("b", name, 1, member));
  for (const auto& [name, member] : filters) EXPECT_EQ(Ids(name + "=y,x"), name);
  EXPECT_EQ(Ids("order_id=tags&order_id=phone,none"), "tags,phone");
  api().Import(Order("a", "1", 1, R"("receiver":{"name":"Last, First"})"));
  EXPECT_EQ(Ids("receiver_name=Last,+First"), "1");
}

TEST_F(OrderListTest, TimesRunFromInclusiveToExclusiveInTheGivenZone) {
  for (const std::string field : {"created", "updated", "paid", "promise"}) {
    for (const auto& [id, time] :
         {std::pair("1", "2026-03-01T15:59:59.999Z"), std::pair("2", "2026-03-02T00:00:00+08:00"),
          std::pair("3", "2026-03-02T16:00:00Z")}) {
      api().Import(fmt::format(R"({{"merchant_id":"a","order_id":"{}",{}"{}_at":"{}"}})", id,
                               field == "created" ? "" : R"("created_at":"2020-01-01",)", field,
                               time));
    }
    EXPECT_EQ(Ids(fmt::format("{0}_from=2026-03-02&{0}_to=2026-03-03&tz=Asia/Shanghai", field)),
              "2");
    EXPECT_EQ(Ids(fmt::format("{}_to=2026-03-02", field)), "2,1");
    EXPECT_EQ(Ids(fmt::format("{}_from=2026-03-02T00:00:00+08:00", field)), "3,2");
  }
}

TEST_F(OrderListTest, AmountsAreInclusiveAndOrdersWithoutOneSortLast) {
  api().Import(Order("a", "1", 1, R"("amount":100)") + Order("a", "2", 2, R"("amount":200)") +
               Order("a", "3", 3, R"("amount":200)") + Order("a", "4"));
  EXPECT_EQ(Ids("amount_min=100&amount_max=199"), "1");
  EXPECT_EQ(Ids("amount_min=200&amount_max=200"), "3,2");
  EXPECT_EQ(Ids("sort=amount"), "1,2,3,4");
  EXPECT_EQ(Ids("sort=-amount"), "3,2,1,4");
  EXPECT_EQ(Ids("missing=amount"), "4");
  EXPECT_EQ(Ids("sort=amount&limit=3&page=2"), "4");
}

TEST_F(OrderListTest, WordsMustAllBeInOneTitleWhateverTheirCaseAccentsOrWidth) {
  api().Import(
      Order("a", "1", 1, R"("items":[{"title":"Café ＵＳＢ kettle 电热水壶"}])") +
      Order("a", "2", 2, R"("items":[{"title":"cafe table"},{"title":"usb lamp 100%*"}])"));
  EXPECT_EQ(Ids("q=usb+CAFE"), "1");
  EXPECT_EQ(Ids("q=" + PercentEncode("af　ＵＳ")), "1");
  EXPECT_EQ(Ids("q=" + PercentEncode("热水")), "1");
  EXPECT_EQ(Ids("q=" + PercentEncode("水热")), "");
  EXPECT_EQ(Ids("q=" + PercentEncode("CAFÉ")), "2,1");
  EXPECT_EQ(Ids("q=*"), "2");
  EXPECT_EQ(Ids("q=c?fe"), "");
}

TEST_F(OrderListTest, PhoneSuffixComparesDigitsOnly) {
  std::string orders = Order("a", "x", 1, R"x("receiver":{"phone":"+86 (138) 0013-80 07"})x");
  for (int i = 0; i < 600; ++i)
    orders +=
        Order("a", std::to_string(i), 1, fmt::format(R"("receiver":{{"phone":"1{:03}55"}})", i));
  api().Import(orders);
  EXPECT_EQ(Ids("phone_suffix=8007"), "x");
  EXPECT_EQ(Ids("phone_suffix=13-8007"), "x");
  EXPECT_EQ(Ids("phone_suffix=07"), "x");
  EXPECT_EQ(Ids("phone_suffix=98007"), "");
  EXPECT_EQ(Ids("phone_suffix=59955"), "599");
}

TEST_F(OrderListTest, CountsIgnoreTheStatusFilterAndNoOther) {
  api().Import(Order("a", "1", 1, R"("status":"paid")") + Order("a", "2", 2, R"("status":"paid")") +
               Order("a", "3", 3, R"("status":"sent")") + Order("b", "4", 3, R"("status":"lost")"));
  const Answer answer = List("status=sent&created_from=2026-01-02&counts=status&fields=status");
  EXPECT_EQ(
      answer.body(),
      R"({"orders":[{"status":"sent"}],"total":1,"next_cursor":null,"counts":{"status":{"paid":1,"sent":1}}})");
}

TEST_F(OrderListTest, AnOrderWithoutATimeIsKeptButNotListed) {
  ASSERT_EQ(api().Put("/orders/_doc/1", R"({"merchant_id":"a","order_id":"1"})").status(), 201);
  EXPECT_EQ(Ids(""), "");
  ASSERT_EQ(api().Call("PATCH", "/v1/merchants/a/orders/1", R"({"status":"paid"})").status(), 200);
  ASSERT_EQ(
      api().Call("PATCH", "/v1/merchants/a/orders/1", R"({"created_at":"2026-01-01"})").status(),
      200);
  EXPECT_EQ(Ids("status=paid"), "1");
}

TEST_F(OrderListTest, ACursorWalksFortyThousandOrdersOnceEachAndInOrder) {
  Random random(1);
  std::vector<std::tuple<int, int64_t, std::string>> orders;
  for (int batch = 0; batch < 8; ++batch) {
    std::string lines;
    for (int i = 0; i < 5000; ++i) {
      const auto& [day, amount, id] = orders.emplace_back(1 + random.Below(28), random.Below(50),
                                                          std::to_string(orders.size()));
      lines += Order("a", id, day, fmt::format(R"("amount":{})", amount));
    }
    api().Import(lines);
  }
  const auto walk = [&](std::string_view sort) {
    std::vector<std::string> ids;
    for (std::string cursor; cursor != "null";) {
      const Answer page =
          List(fmt::format("limit=500&fields=order_id&sort={}&cursor={}", sort, cursor));
      if (page.At("total") != "40000") break;
      for (const std::string& id : page.All("orders.order_id")) ids.push_back(id);
      cursor = page.At("next_cursor");
    }
    return ids;
  };
  const auto sorted = [&](auto less, auto key) {
    std::ranges::sort(orders, less, key);
    std::vector<std::string> ids;
    ids.reserve(orders.size());
    for (const auto& order : orders) ids.push_back(std::get<2>(order));
    return ids;
  };
  EXPECT_TRUE(walk("-created_at") == sorted(std::greater(), [](const auto& order) {
                return std::tie(std::get<0>(order), std::get<2>(order));
              }));
  EXPECT_TRUE(walk("amount") == sorted(std::less(), [](const auto& order) {
                return std::tie(std::get<1>(order), std::get<2>(order));
              }));
}

TEST_F(OrderListTest, ABadParameterIsAProblemDocumentThatNamesIt) {
  api().Import(Order("a", "1") + Order("a", "2"));
  const std::string cursor = List("limit=1").At("next_cursor");
  for (const std::string& bad : std::vector<std::string>{"colour=red",
                                                         "limit=501",
                                                         "limit=x",
                                                         "page=0",
                                                         "page=5001",
                                                         "sort=status",
                                                         "status=",
                                                         "tz=Mars/Base",
                                                         "tz=/dev/zero",
                                                         "created_from=yesterday",
                                                         "created_to=2026",
                                                         "created_to=2026-02-30",
                                                         "amount_min=1.5",
                                                         "phone_suffix=abc",
                                                         "missing=nothing",
                                                         "cursor=abc",
                                                         "counts=amount",
                                                         "cursor=" + cursor + "&sort=amount",
                                                         "cursor=" + cursor + "&page=2",
                                                         "limit=1&limit=2"}) {
    const Answer answer = List(bad);
    EXPECT_EQ(answer.status(), 400) << bad;
    EXPECT_EQ(answer.Header("Content-Type"), "application/problem+json");
    EXPECT_EQ(answer.At("field"), bad.substr(0, bad.find('='))) << answer.body();
  }
}

}  // namespace
}  // namespace ordex
