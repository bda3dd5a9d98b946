#include "cli/sample_orders.h"
#include "cluster/map_edits.h"
#include "cluster/placement.h"
#include "tests/support/model.h"
#include "tests/support/move_test.h"
#include "tests/support/process.h"
#include "tests/support/random.h"

namespace ordex {
namespace {

using testing::HasSubstr;

MigrationRequest MoveTo(std::string cluster, uint32_t spread = 0) {
  return {
      .kind = MoveKind::kMerchant, .subject = "a", .cluster = std::move(cluster), .spread = spread};
}

MigrationRequest ReindexWith(std::string_view properties) {
  return {.kind = MoveKind::kReindex,
          .subject = "orders",
          .definition = fmt::format(R"({{"mappings":{{"properties":{{{}}}}}}})", properties)};
}

TEST_F(MoveTest, AMerchantIsIsolatedWidenedAndReturnedWithItsTombstonesAndItsArchive) {
  api().Post("/v1/admin/clusters", R"({"name":"big","tier":"dedicated","shards":3})");
  Run(ArchiveBefore(3));
  api().Call("DELETE", "/orders/_doc/9?routing=a&version=7&version_type=external");
  for (const MigrationRequest& request : {MoveTo("big", 1), MoveTo("big"), MoveTo("hot-1")}) {
    EXPECT_EQ(Run(request).state, Migration::State::kDone);
    EXPECT_EQ(OrdersByCluster(), request.cluster == "big" ? "6,2,0" : "0,2,6");
    EXPECT_EQ(Listed(), "1,2,3,4,5,6,7,8");
    EXPECT_EQ(api().Get("/v1/orders").At("total"), "8");
    EXPECT_EQ(Patch("1", R"({"note":"x"})").At("amount"), "100");
    EXPECT_EQ(api()
                  .Put("/orders/_doc/9?routing=a&version=6&version_type=external", Order("a", "9"))
                  .status(),
              409);
  }
  EXPECT_EQ(api().Get("/v1/admin/merchants/a/route").At("placed"), "false");
}

TEST_F(ServerTest, AfterEveryKindOfMoveRandomSearchesStillEqualABruteForceOne) {
  Random random(3);
  model::Model model(random, 800, 12);
  const std::vector<Api*> servers = {&api()};
  api().Post("/v1/admin/clusters", R"({"name":"big","tier":"dedicated","shards":3})");
  model.Write(60, servers);
  api().Post("/v1/admin/clusters", R"({"name":"hot-2","tier":"hot","shards":5})");
  for (const auto& [path, body] : std::vector<std::pair<std::string, std::string>>{
           {"merchants/m0/move", R"({"to":"big","rate":0})"},
           {"rebalance", R"({"rate":0})"},
           {"indexes/orders/reindex", R"({"mapping":{},"rate":0})"},
           {"archive", R"({"before":"2018-10-31","rate":0})"}}) {
    for (int round = 0; round < 4; ++round) {
      model.Write(400, servers);
      if (round == 2) api().Post("/_flush");
    }
    const Answer done = api().Migrate("/v1/admin/" + path, body);
    ASSERT_EQ(done.At("state"), "done") << done.body();
    EXPECT_NE(done.At("moved_orders"), "0") << path;
    for (int i = 0; i < 100 && !HasFailure(); ++i) model::CheckRandomSearch(model, servers);
  }
}

TEST(RebalanceTest, OnlyTheSlotsThatMustMoveDoAndAllShardsEndEven) {
  Random random(1);
  ClusterMap map;
  ASSERT_TRUE(AddCluster("first", Tier::kHot, 3, 0, map).ok());
  map.indexes["orders"];
  for (int round = 0; round < 30; ++round) {
    const ShardId first_new = map.next_shard_id;
    ASSERT_TRUE(
        AddCluster(fmt::format("c{}", round), Tier::kHot, 1 + random.Below(20), 0, map).ok());
    const std::vector<ShardId> changes = EvenOutSlots(map, Tier::kHot);
    ASSERT_EQ(changes.size(), kSlotCount);
    std::vector<int> counts(map.next_shard_id);
    for (size_t slot = 0; slot < kSlotCount; ++slot) {
      EXPECT_TRUE(changes[slot] == 0 || changes[slot] >= first_new);
      if (changes[slot] != 0) map.hot_slots[slot] = changes[slot];
      ++counts[map.hot_slots[slot]];
    }
    const auto [fewest, most] = std::minmax_element(counts.begin() + 1, counts.end());
    EXPECT_LE(*most - *fewest, 1);
    EXPECT_THAT(EvenOutSlots(map, Tier::kHot), testing::IsEmpty());
  }
}

TEST_F(ServerTest, StatusNamesACrowdingMerchantAndAnIdleClusterWithTheCommandsThatFixThem) {
  std::string orders;
  for (int id = 0; id < 30'000; ++id)
    orders += Order(id % 3 == 0 ? "it's big" : std::to_string(id % 500), std::to_string(id));
  api().Import(orders);
  api().Post("/v1/admin/clusters", R"({"name":"big","tier":"dedicated","shards":2})");
  api().Post("/v1/admin/clusters", R"({"name":"hot-2","tier":"hot","shards":4})");
  EXPECT_THAT(api().Get("/v1/admin/status").All("advice.command"),
              testing::ElementsAre(R"(ordex admin merchant move 'it'\''s big' --to big)",
                                   "ordex admin rebalance"));
  EXPECT_EQ(
      api().Migrate("/v1/admin/merchants/it's%20big/move", R"({"to":"big"})").At("moved_orders"),
      "10000");
  EXPECT_EQ(api().Post("/v1/admin/rebalance", R"({"dry_run":true})").At("slots"), "512");
  EXPECT_EQ(api().Migrate("/v1/admin/rebalance").At("state"), "done");
  EXPECT_EQ(api().Get("/v1/admin/status")["advice"].size, 0);
  EXPECT_EQ(api().Get("/v1/orders").At("total"), "30000");
}

TEST_F(MoveTest, AReindexChangesATypeAndKeepsTheWritesTheArchiveAndThePersonalFields) {
  Run(ArchiveBefore(3));
  Patch("1", R"({"code":"0042","receiver":{"name":"secret"}})");
  driver_->Start(ReindexWith(R"("code":{"type":"long"})"));
  driver_->RunUntil(Phase::kReplaying);
  Patch("5", R"({"code":"7","newcomer":12})");
  api().Call("DELETE", "/v1/merchants/a/orders/6");
  EXPECT_EQ(driver_->Finish().state, Migration::State::kDone);
  Restart();
  const auto ids_of = [this](std::string_view query) {
    return api()
        .Post("/orders/_search", fmt::format(R"({{"query":{}}})", query))
        .At("hits.hits._id");
  };
  EXPECT_EQ(ids_of(R"({"range":{"code":{"gt":10}}})"), "1");
  EXPECT_EQ(ids_of(R"({"term":{"newcomer":12}})"), "5");
  EXPECT_EQ(Listed("status=done"), "1,2,3,4,5,7,8,9");
  EXPECT_EQ(Patch("2", R"({"amount":5})").status(), 200);
  EXPECT_EQ(OrdersByCluster(), "2,6");
  Api reader(server_.address(), api().CreateKey(R"({"merchants":["a"]})"));
  EXPECT_THAT(reader.Get("/v1/merchants/a/orders/1").body(), testing::Not(HasSubstr("secret")));
}

TEST_F(MoveTest, AReindexStopsAtAValueThatDoesNotConvertAndChangesNothing) {
  driver_->Start(ReindexWith(R"("code":{"type":"long"})"));
  driver_->RunUntil(Phase::kReplaying);
  ASSERT_EQ(Patch("4", R"({"code":"n/a"})").status(), 200);
  const std::string mapping = api().Get("/orders/_mapping").body();
  const Migration migration = driver_->Finish();
  EXPECT_EQ(migration.state, Migration::State::kFailed);
  EXPECT_THAT(migration.problem,
              AllOf(HasSubstr(R"("4" of "a")"), HasSubstr("code"), Not(HasSubstr("n/a"))));
  EXPECT_EQ(api().Get("/orders/_mapping").body(), mapping);
  EXPECT_EQ(Listed(), "1,2,3,4,5,6,7,8,9");
  EXPECT_THAT(api().Post("/v1/admin/indexes/orders/reindex",
                         R"({"mapping":{"settings":{"index.merchant_field":"buyer_id"}}})"),
              IsRefused(400, "merchant field"));
}

TEST_F(MoveTest, DeletingTheIndexEndsItsMigration) {
  driver_->Start(ArchiveBefore(5));
  driver_->RunUntil(Phase::kReplaying);
  api().Call("DELETE", "/orders");
  EXPECT_THAT(driver_->Finish().problem, HasSubstr("deleted"));
}

TEST_F(ServerTest, ArchivedOrdersArePackedMoreDenselyAndReadTheSame) {
  SampleOrders samples(20'000, 1, 1'700'000'000'000);
  std::string orders;
  for (int i = 0; i < 20'000; ++i) orders += samples.Next() + '\n';
  api().Import(orders);
  const std::string page = api().Get("/v1/orders?limit=500&page=7").body();
  ASSERT_EQ(
      api().Migrate("/v1/admin/archive", R"({"older_than":"1d","rate":0})").At("moved_orders"),
      "20000");
  const std::string folder = server_.options().data + "/shard-5/index-1";
  // The first file is the flush, and the second replaces it.
  EXPECT_TRUE(Eventually(
      [&] { return ListFolder(folder) == std::vector<std::string>{"00000002.segment"}; }));
  server_.Restart();
  EXPECT_EQ(api().Get("/v1/orders?limit=500&page=7").body(), page);
}

}  // namespace
}  // namespace ordex
