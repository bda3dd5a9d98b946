#include <thread>

#include "tests/support/random.h"
#include "tests/support/test_cluster.h"
#include "tests/support/test_server.h"

namespace ordex {
namespace {

using testing::UnorderedElementsAreArray;

class PinnedSearchTest : public ServerTest {
 protected:
  // Writes and deletes some of 600 orders, leaving several segments with dead rows.
  void Churn(Api& api) {
    for (int batch = 0; batch < 4; ++batch) {
      std::string lines;
      for (int i = 0; i < 100; ++i) {
        const int64_t id = random_.Below(600);
        lines +=
            Order(fmt::format("m{}", id % 5), std::to_string(id), static_cast<int>(1 + (id % 28)),
                  fmt::format(R"("amount":{},"buyer_id":"b","items":[{{"title":"{}"}}])",
                              random_.Below(9), random_.Pick({"cup", "red cup", "pot"})));
      }
      api.Import(lines);
    }
    api.Post(fmt::format("/orders/_delete_by_query?q=amount:{}", random_.Below(9)));
  }

  static Answer Next(Api& api, const std::string& token) {
    return api.Get("/_search/scroll/" + token);
  }

  Random random_{1};
};

TEST_F(PinnedSearchTest, AScrollGivesWhatOneSearchDidWhileOrdersChangeAndMove) {
  Churn(api());
  api().Post("/v1/admin/clusters", R"({"name":"big","tier":"dedicated","shards":2})");
  int round = 0;
  for (const std::string sort : {"", R"(,"sort":"_doc")", R"(,"sort":{"amount":"desc"})"}) {
    for (const std::string query : {R"({"match_all":{}})", R"({"match":{"items.title":"red cup"}})",
                                    R"({"terms":{"merchant_id":["m1","m2"]}})"}) {
      const std::string body = fmt::format(R"({{"query":{}{}}})", query, sort);
      SCOPED_TRACE(body);
      const Answer whole = api().Post("/orders/_search?size=1000", body);
      Answer page = api().Post(
          fmt::format("/orders/_search?scroll=1m&size={}", 20 + random_.Below(60)), body);
      const std::string token = page.At("_scroll_id");
      Churn(api());
      if (++round == 3) api().Migrate("/v1/admin/merchants/m1/move", R"({"to":"big"})");
      if (round == 5) api().Migrate("/v1/admin/archive", R"({"before":"2026-01-10"})");
      api().Post("/orders/_forcemerge");
      std::vector<std::string> sources;
      for (; page["hits"]["hits"].size > 0; page = Next(api(), token)) {
        EXPECT_EQ(page.At("hits.total.value"), whole.At("hits.total.value"));
        for (const Json& hit : page["hits"]["hits"]) sources.emplace_back(hit["_source"].raw);
      }
      ASSERT_EQ(page.status(), 200) << page.body();
      std::vector<std::string> expected;
      for (const Json& hit : whole["hits"]["hits"]) expected.emplace_back(hit["_source"].raw);
      ASSERT_GT(expected.size(), 80);
      if (!sort.contains("amount")) {
        std::ranges::sort(sources);
        std::ranges::sort(expected);
      }
      EXPECT_EQ(sources, expected);
    }
  }
}

TEST_F(PinnedSearchTest, ClientsThatShareAScrollGetEachOrderOnceBetweenThem) {
  Churn(api());
  const Answer first = api().Get("/orders/_search?scroll=1m&size=3");
  std::array<std::vector<std::string>, 3> ids = {first.All("hits.hits._id")};
  {
    std::vector<std::jthread> clients;
    clients.reserve(ids.size());
    for (std::vector<std::string>& own : ids) {
      clients.emplace_back([&] {
        Api client(server_.address());
        for (size_t before = SIZE_MAX; before != own.size();) {
          before = own.size();
          std::ranges::copy(Next(client, first.At("_scroll_id")).All("hits.hits._id"),
                            std::back_inserter(own));
        }
      });
    }
  }
  for (const size_t other : {1, 2})
    ids[0].insert(ids[0].end(), ids[other].begin(), ids[other].end());
  EXPECT_THAT(ids[0], UnorderedElementsAreArray(
                          api().Get("/orders/_search?size=1000").All("hits.hits._id")));
}

TEST_F(PinnedSearchTest, APinIsOnlyItsKeysAndEndsWithItsTimeItsIndexOrAnErasure) {
  Churn(api());
  Api owner(server_.address(), api().CreateKey(R"({"merchants":["m1"]})"));
  Api other(server_.address(), api().CreateKey(R"({"merchants":["m1"]})"));
  const auto open = [&owner](std::string_view time) {
    return owner.Post(fmt::format("/orders/_pit?keep_alive={}", time)).At("id");
  };
  const auto search = [](Api& api, const std::string& id) {
    return api.Post("/_search", fmt::format(R"({{"pit":{{"id":"{}"}},"size":1000}})", id));
  };
  std::string pit = open("1m");
  EXPECT_THAT(search(owner, pit).All("hits.hits._routing"),
              AllOf(testing::Each("m1"), Not(testing::IsEmpty())));
  EXPECT_THAT(search(other, pit), IsRefused(404, "search_context_missing"));
  EXPECT_EQ(other.Call("DELETE", "/_search/point_in_time/_all").body(), R"({"pits":[]})");
  EXPECT_EQ(owner.Get("/_search/point_in_time/_all").At("pits.pit_id"), pit);
  EXPECT_EQ(Next(owner, pit).status(), 404);
  EXPECT_THAT(Next(owner, "nonsense"), IsRefused(400, "is not the id"));
  EXPECT_THAT(owner.Post("/orders/_pit?keep_alive=25h"), IsRefused(400, "at most"));

  ASSERT_EQ(api().Post("/v1/admin/erase", R"({"buyer":"b"})").status(), 200);
  EXPECT_EQ(search(owner, pit).status(), 404);
  pit = open("1ms");
  EXPECT_TRUE(Eventually([&] { return search(owner, pit).status() == 404; }));
  pit = open("1m");
  for (int i = 1; i < 500; ++i) open("1m");
  EXPECT_THAT(owner.Post("/orders/_pit?keep_alive=1m"), IsRefused(429, "close some"));
  EXPECT_EQ(other.Post("/orders/_pit?keep_alive=1m").status(), 200);
  api().Call("DELETE", "/orders");
  EXPECT_THAT(search(owner, pit), IsRefused(404, "deleted"));
}

TEST_F(PinnedSearchTest, InAClusterAnyProxyGoesOnWithAScrollAndSeesNewAliases) {
  TestCluster cluster;
  cluster.etcd().Start();
  cluster.AddNode("hot", "a");
  Api first(cluster.AddProxy().address);
  Api second(cluster.AddProxy().address);
  cluster.AddCluster(1, R"({"name":"hot","tier":"hot","shards":3})");
  Churn(second);
  const std::vector<std::string> expected =
      first.Get("/orders/_search?size=1000").All("hits.hits._id");
  first.Put("/orders/_alias/other");
  Answer page = second.Get("/other/_search?scroll=1m&size=50");
  Churn(first);
  std::vector<std::string> ids;
  for (int turn = 0; page["hits"]["hits"].size > 0; ++turn) {
    std::ranges::copy(page.All("hits.hits._id"), std::back_inserter(ids));
    page = Next(turn % 2 == 0 ? first : second, page.At("_scroll_id"));
  }
  EXPECT_THAT(ids, UnorderedElementsAreArray(expected));
  EXPECT_EQ(first.Call("DELETE", "/_search/scroll/_all").At("num_freed"), "1");
  EXPECT_EQ(second.Post("/orders/_search", R"({"collapse":{"field":"buyer_id"}})")
                .At("hits.hits.fields.buyer_id"),
            "b");
}

}  // namespace
}  // namespace ordex
