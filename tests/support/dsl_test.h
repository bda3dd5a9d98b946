#pragma once

#include "tests/support/test_server.h"

namespace ordex {

// Three orders of the merchant "a", with most kinds of field.
class DslTest : public ServerTest {
 protected:
  DslTest() { Fill(api()); }

  static void Fill(Api& api) {
    const Answer created = api.Put("/orders", R"({"mappings":{"dynamic":"strict","properties":{
        "merchant_id":{"type":"keyword"},"order_id":{"type":"keyword"},"created_at":{"type":"date"},
        "status":{"type":"keyword","null_value":"none"},"amount":{"type":"long"},"place":{"type":"geo_point"},
        "note":{"type":"text"},"everything":{"type":"text"},"paid":{"type":"date","format":"dd/MM/yyyy"},
        "receiver":{"properties":{"name":{"type":"text","copy_to":"everything"}}},
        "items":{"type":"nested","properties":{"sku":{"type":"keyword"},"count":{"type":"long"}}}}}})");
    EXPECT_EQ(created.status(), 200) << created.body();
    api.Import(
        Order(
            "a", "1", 1,
            R"("status":"paid","amount":10,"note":"red teapot","paid":"02/03/2026","place":[1,2],)"
            R"("receiver":{"name":"Ann"},"items":[{"sku":"x","count":1},{"sku":"y","count":5}])") +
        Order(
            "a", "2", 2,
            R"("status":"paid","amount":30,"note":"red iron teapot with a red lid","items":{"sku":"x","count":5})") +
        Order("a", "3", 3, R"("status":null,"amount":25,"note":"green cup")"));
  }

  Answer Search(std::string body) { return api().Post("/orders/_search", std::move(body)); }
  Answer Find(std::string_view query) { return Search(fmt::format(R"({{"query":{}}})", query)); }
  std::string Ids(std::string_view query) {
    const Answer answer = Search(fmt::format(R"({{"query":{},"sort":"_id"}})", query));
    return answer.status() == 200 ? answer.At("hits.hits._id") : answer.body();
  }
  std::string Aggregate(std::string_view aggregation, const std::string& path) {
    const Answer answer = Search(fmt::format(R"({{"size":0,"aggs":{{"x":{}}}}})", aggregation));
    return answer.status() == 200 ? answer.At("aggregations.x." + path) : answer.body();
  }
};

}  // namespace ordex
