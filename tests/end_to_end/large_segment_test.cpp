#include <fmt/format.h>

#include <map>
#include <set>

#include "tests/support/random.h"
#include "tests/support/test_server.h"

// The paths that only thousands of terms or a long search switch on, each beside a plain count.
namespace ordex {
namespace {

struct Sale {
  std::string id;
  std::string buyer;
  int64_t amount = 0;
  std::vector<std::string> titles;
};

class LargeSegmentTest : public ServerTest {
 protected:
  LargeSegmentTest() {
    for (const int count : {70'000, 3000, 40}) {
      std::string lines;
      for (int i = 0; i < count; ++i) lines += AddSale();
      api().Import(lines);
      if (count > 40) api().Post("/_flush");
    }
    for (int i = 0; i < 20; ++i, sales_.erase(sales_.begin()))
      EXPECT_LT(api().Call("DELETE", "/v1/merchants/a/orders/" + sales_[0].id).status(), 300);
  }

  std::string Letters(int64_t count) {
    std::string letters;
    while (count-- > 0) letters += static_cast<char>('a' + random_.Below(7));
    return letters;
  }

  std::string AddSale() {
    Sale& sale =
        sales_.emplace_back(Sale{fmt::format("{:06}", sales_.size()),
                                 "u" + Letters(1 + random_.Below(5)), random_.Below(5000)});
    std::vector<std::string> items;
    for (int64_t left = random_.Below(4); left > 0; --left)
      items.push_back(fmt::format(R"({{"title":"{}"}})",
                                  sale.titles.emplace_back(Letters(3) + ' ' + Letters(3))));
    return Order("a", sale.id, 1 + static_cast<int>(random_.Below(28)),
                 fmt::format(R"("buyer_id":"{}","amount":{},"items":[{}])", sale.buyer, sale.amount,
                             fmt::join(items, ",")));
  }

  // With the routing, one shard answers alone.
  Answer Search(bool is_routed, std::string body) {
    return api().Post(is_routed ? "/orders/_search?routing=a" : "/orders/_search", std::move(body));
  }

  void CheckTopBuyers(int64_t least) {
    std::map<std::string, int64_t> spent;
    int64_t count = 0;
    for (const Sale& sale : sales_) {
      if (sale.amount < least) continue;
      spent[sale.buyer] += sale.amount;
      ++count;
    }
    std::vector<std::pair<std::string, int64_t>> best(spent.begin(), spent.end());
    std::ranges::stable_sort(best, std::greater(), &std::pair<std::string, int64_t>::second);
    for (const bool is_routed : {true, false}) {
      const Answer answer = Search(
          is_routed,
          fmt::format(
              R"({{"size":0,"track_total_hits":true,"query":{{"range":{{"amount":{{"gte":{}}}}}}},"aggs":{{"n":{{"cardinality":{{"field":"buyer_id"}}}},)"
              R"("x":{{"terms":{{"field":"buyer_id","size":30,"order":{{"y":"desc"}}}},"aggs":{{"y":{{"sum":{{"field":"amount"}}}}}}}}}}}})",
              least));
      EXPECT_EQ(answer.At("hits.total.value"), std::to_string(count));
      EXPECT_EQ(answer.At("aggregations.n.value"), std::to_string(spent.size()));
      int64_t counted = std::stoll(answer.At("aggregations.x.sum_other_doc_count"));
      std::vector<std::pair<std::string, int64_t>> found;
      for (const Json& bucket : answer["aggregations"]["x"]["buckets"]) {
        found.emplace_back(bucket["key"].text, std::stoll(std::string(bucket["y"]["value"].text)));
        counted += std::stoll(std::string(bucket["doc_count"].text));
      }
      best.resize(30);
      EXPECT_EQ(found, best);
      EXPECT_EQ(counted, count);
    }
  }

  void CheckPiece(const std::string& piece) {
    const auto has_piece = [&piece](const std::string& text) { return text.contains(piece); };
    EXPECT_EQ(
        api().Get("/v1/merchants/a/orders?q=" + piece).At("total"),
        std::to_string(std::ranges::count_if(
            sales_, [&](const Sale& sale) { return std::ranges::any_of(sale.titles, has_piece); })))
        << piece;
    EXPECT_EQ(
        Search(true,
               fmt::format(
                   R"({{"track_total_hits":true,"query":{{"wildcard":{{"buyer_id":"*{}*"}}}}}})",
                   piece))
            .At("hits.total.value"),
        std::to_string(std::ranges::count_if(sales_, has_piece, &Sale::buyer)))
        << piece;
  }

  void CheckBestOfEachBuyer() {
    std::vector<Sale> sorted = sales_;
    std::ranges::stable_sort(sorted, std::greater(), &Sale::amount);
    std::set<std::string> buyers;
    std::vector<std::string> expected;
    for (const Sale& sale : sorted) {
      if (expected.size() < 200 && buyers.insert(sale.buyer).second) expected.push_back(sale.id);
    }
    // The aggregation makes it last long enough to be helped.
    const Answer answer = Search(
        true, R"({"size":200,"collapse":{"field":"buyer_id"},"sort":[{"amount":"desc"},"_id"],)"
              R"("aggs":{"x":{"percentiles":{"field":"amount"}}}})");
    std::vector<std::string> found;
    for (const Json& hit : answer["hits"]["hits"]) found.emplace_back(hit["_id"].text);
    EXPECT_EQ(found, expected);
  }

  Random random_{1};
  std::vector<Sale> sales_;
};

TEST_F(LargeSegmentTest, TalliesPiecesAndCollapsedHitsEqualThoseOfPlainLoops) {
  for (int i = 0; i < 5; ++i) CheckTopBuyers(random_.Below(4900));
  for (int i = 0; i < 25; ++i) CheckPiece(Letters(1 + random_.Below(4)));
  CheckBestOfEachBuyer();
}

}  // namespace
}  // namespace ordex
