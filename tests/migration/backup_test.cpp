#include <fstream>
#include <ranges>
#include <thread>

#include "base/text.h"
#include "tests/support/command_test.h"
#include "tests/support/move_test.h"
#include "tests/support/test_cluster.h"

namespace ordex {
namespace {

using testing::HasSubstr;

std::multiset<std::string> Exported(Api& api) {
  const Answer answer = api.Get("/v1/export");
  EXPECT_EQ(answer.status(), 200) << answer.body();
  return std::ranges::to<std::multiset<std::string>>(Split(Trim(answer.body()), '\n'));
}

class BackupTest : public MoveTest {
 protected:
  std::string Backup(std::vector<std::string> flags = {}, int exit_code = 0) {
    flags.insert(flags.begin(), {"admin", "backup", backups_});
    return RunCommand(server_.address(), flags, exit_code);
  }
  std::string Restore(const TestServer& into, std::vector<std::string> flags = {},
                      int exit_code = 0) {
    flags.insert(flags.begin(), {"admin", "restore", backups_});
    return RunCommand(into.address(), flags, exit_code);
  }

  TempFolder folder_;
  const std::string backups_ = folder_ / "backups";
  TestServer target_{{}, 3};
};

TEST_F(BackupTest, ARestoreBringsBackOrdersVersionsMappingsKeysPlacementsAndTheArchive) {
  const auto event = [](int version, std::string_view change) {
    return fmt::format(R"({{"merchant_id":"a","order_id":"e","source":"s","version":{},{}}})",
                       version, change);
  };
  api().Import(Order("big", "1", 20, R"("gift":true)") + Order("big", "2", 20));
  api().Post("/v1/events", event(5, R"("set":{"created_at":"2026-01-20","status":"paid"})"));
  api().Post("/v1/admin/clusters", R"({"name":"own","tier":"dedicated","shards":2})");
  ASSERT_EQ(api().Post("/v1/admin/merchants/big/move", R"({"to":"own"})").status(), 202);
  driver_->Finish();
  Run(ArchiveBefore(4));
  Patch("1", R"({"amount":7})");
  api().Call("DELETE", "/v1/merchants/a/orders/5");
  api().Put("/notes/_doc/n?routing=r", R"({"text":"kept"})");
  api().Put("/notes/_alias/memos");
  api().Post("/v1/admin/views", R"({"name":"v","by":["status"]})");
  const std::string key = api().CreateKey(R"({"merchants":["a"]})");
  EXPECT_THAT(Backup(), HasSubstr("Backup 1 has 12 orders"));
  EXPECT_THAT(Restore(target_), HasSubstr("Restored 12 orders"));

  target_.Restart();
  Api& restored = target_.api();
  EXPECT_EQ(Exported(restored), Exported(api()));
  for (const auto& [target, path] : {std::pair("/_mapping", "orders"),
                                     {"/v1/admin/status", "clusters.orders"},
                                     {"/v1/admin/merchants/big/route", "cluster"},
                                     {"/v1/admin/views", "views.name"},
                                     {"/v1/admin/keys", "keys"},
                                     {"/orders/_doc/1?routing=a", "_version"},
                                     {"/memos/_doc/n?routing=r", "_source"}}) {
    EXPECT_NE(api().Get(target).At(path), "") << target;
    EXPECT_EQ(restored.Get(target).At(path), api().Get(target).At(path)) << target;
  }
  EXPECT_EQ(Api(target_.address(), key).Get("/v1/orders").At("total"), "9");

  // An archived order is still written in one place, and a late event still loses.
  restored.Call("PATCH", "/v1/merchants/a/orders/2", R"({"amount":8})");
  restored.Post("/v1/events", event(4, R"("set":{"status":"late"})"));
  EXPECT_EQ(restored.Get("/v1/merchants/a/orders?sort=created_at").At("orders.order_id"),
            "1,2,3,4,6,7,8,9,e");
  EXPECT_EQ(restored.Get("/v1/merchants/a/orders/2").At("amount"), "8");
  EXPECT_EQ(restored.Get("/v1/merchants/a/orders/e").At("status"), "paid");
}

TEST_F(BackupTest, OneTakenInAnyPhaseOfAMoveHasEachOrderOnce) {
  const std::multiset<std::string> orders = Exported(api());
  driver_->Start(ArchiveBefore(5));
  int count = 0;
  for (; !driver_->is_over(); ++count, driver_->Step()) {
    // A backup waits for the end of a fence.
    if (const auto map = server_.maps().Current(); map->move && map->move->phase == Phase::kFenced)
      continue;
    Backup();
    const TestServer target({}, 2);
    Restore(target);
    EXPECT_EQ(Exported(target.api()), orders) << count;
    target.api().Import(Order("a", "1"));
    EXPECT_EQ(target.api().Get("/orders/_count").At("count"), "9") << count;
  }
  EXPECT_GE(count, 5);
}

TEST_F(BackupTest, ALaterOneCopiesOnlyNewFilesAndEachKeepsItsOwnState) {
  api().Post("/_flush");
  const std::multiset<std::string> first = Exported(api());
  Backup();
  EXPECT_THAT(Backup({"--json"}), HasSubstr(R"("copied_bytes":0})"));
  api().Call("DELETE", "/v1/merchants/a/orders/5");
  EXPECT_THAT(Backup({"--keep", "2"}), HasSubstr("Backup 3 has 8 orders"));
  EXPECT_THAT(Restore(target_, {"--backup", "1"}, 1), HasSubstr("has no backup 1"));
  Restore(target_, {"--backup", "2"});
  EXPECT_EQ(Exported(target_.api()), first);
  const TestServer latest;
  Restore(latest);
  EXPECT_EQ(Exported(latest.api()), Exported(api()));
}

TEST_F(BackupTest, ARestoreOverwritesNothingAndABackupTakesNoOtherFolder) {
  Backup();
  target_.api().Import(Order("a", "1", 1, R"("amount":5)"));
  EXPECT_THAT(Restore(target_, {}, 1), HasSubstr("a restore overwrites nothing"));
  EXPECT_EQ(target_.api().Get("/v1/orders").At("orders.amount"), "5");
  EXPECT_THAT(RunCommand(target_.address(), {"admin", "backup", backups_, "--keep", "1"}, 1),
              HasSubstr("another installation"));
  EXPECT_THAT(Backup({"--verify", "--json"}), HasSubstr(R"("orders":9,)"));
  EXPECT_THAT(RunCommand(server_.address(), {"admin", "backup", folder_ / ""}, 1),
              HasSubstr("has other files"));
}

TEST_F(BackupTest, OneIdUnderSeveralRoutingsIsNeverSilentlyMerged) {
  const auto on_each_routing = [this](const char* method, std::string_view routings) {
    for (const char routing : routings)
      api().Call(method, fmt::format("/notes/_doc/n?routing={}", routing),
                 fmt::format(R"({{"r":"{}"}})", routing));
  };
  on_each_routing("PUT", "abcdefgh");
  Backup();
  const TestServer one_shard({}, 1);
  EXPECT_THAT(Restore(one_shard, {}, 1),
              HasSubstr(R"(notes: the id "n" has documents under several routing values)"));
  for (const char* kept : {"a", "b", "c"}) {
    on_each_routing("DELETE", "abcdefgh");
    on_each_routing("PUT", kept);
    Backup();
    const TestServer target({}, 1);
    Restore(target);
    EXPECT_EQ(target.api().Get("/notes/_search").At("hits.hits._source.r"), kept);
  }
}

TEST_F(BackupTest, DamageIsFoundBeforeAnythingIsRestoredAndTheNextBackupMendsIt) {
  api().Post("/_flush");
  Backup();
  const std::string segment = backups_ + "/segments/" + ListFolder(backups_ + "/segments").at(0);
  for (const std::string& path : {segment, backups_ + "/backup-2.json"}) {
    std::fstream(path).seekp(100).put('~');
    EXPECT_THAT(Backup({"--verify"}, 1), HasSubstr("checksum does not match"));
    EXPECT_THAT(Restore(target_, {}, 1), HasSubstr(path));
    EXPECT_EQ(target_.api().Get("/_mapping").body(), "{}");
    Backup();
    if (path == segment) Backup({"--verify"});
  }
  EXPECT_THAT(Restore(target_), HasSubstr("Restored 9 orders from backup 3"));
}

TEST_F(BackupTest, AnUnfinishedRestoreServesNothingAndCanBeRunAgain) {
  Backup();
  const std::string settings =
      fmt::format(R"("settings":"{}")", api().Post("/v1/admin/backups").At("settings"));
  const std::string url = "/v1/admin/restores/" +
                          target_.api().Post("/v1/admin/restores", "{" + settings + "}").At("id");
  const std::string row =
      fmt::format(R"({{"merchant":"a","id":"x","version":1,"order":{}}})", Trim(Order("a", "x")));
  ASSERT_EQ(target_.api().Post(url + "/rows?index=orders", row).status(), 200);
  EXPECT_THAT(target_.api().Post(url + "/finish", "{" + settings + R"(,"orders":9})"),
              IsRefused(409, "the shards have 1 orders"));
  target_.Restart();
  EXPECT_THAT(target_.api().Get("/v1/orders"), IsRefused(503, "restore"));
  EXPECT_THAT(target_.api().Put("/v1/merchants/a/orders/y", Order("a", "y")),
              IsRefused(503, "restore"));
  EXPECT_EQ(target_.api().Get("/v1/admin/status").At("health"), "red");
  EXPECT_THAT(target_.api().Post("/v1/admin/backups"), IsRefused(409, "restore"));
  Restore(target_);
  EXPECT_EQ(Exported(target_.api()), Exported(api()));
  EXPECT_EQ(target_.api().Post(url + "/rows?index=orders", row).status(), 404);
}

TEST(ClusterBackupTest, OneTakenUnderWritesHasAllThatWasAcknowledgedAndFillsServeOrACluster) {
  const auto start = [](TestCluster& cluster, int shards) {
    cluster.etcd().Start();
    cluster.AddNode("hot-1", "a");
    cluster.AddNode("hot-1", "b");
    const Address proxy = cluster.AddProxy().address;
    cluster.AddCluster(2, fmt::format(R"({{"name":"hot-1","tier":"hot","shards":{}}})", shards));
    return proxy;
  };
  TestCluster cluster;
  const Address proxy = start(cluster, 3);
  ASSERT_EQ(cluster.Call("PUT", "/orders").status(), 200);
  // Step N of a writer adds its order N, and sets its order 0 to N.
  std::array<std::atomic<int>, 4> acknowledged = {};
  std::vector<std::jthread> writers;
  writers.reserve(acknowledged.size());
  for (const auto& [writer, last] : std::views::enumerate(acknowledged)) {
    writers.emplace_back(
        [&proxy, &last, merchant = fmt::format("m{}", writer)](const std::stop_token& stop) {
          Api api(proxy);
          for (int step = 1; !stop.stop_requested(); last = step++) {
            const std::string amount = fmt::format(R"("amount":{})", step);
            api.Import(Order(merchant, std::to_string(step), 1, amount) +
                       Order(merchant, "0", 1, amount));
            if (step % 50 == 0) api.Post("/_flush");
          }
        });
  }
  const TempFolder folder;
  std::vector<int> before;
  for (const int wanted : {120, 240}) {
    ASSERT_TRUE(Eventually([&] { return acknowledged[0] > wanted; }));
    before.assign(acknowledged.begin(), acknowledged.end());
    RunCommand(proxy, {"admin", "backup", folder / "backups"}, 0);
  }
  writers.clear();

  const TestServer server;
  RunCommand(server.address(), {"admin", "restore", folder / "backups"}, 0);
  for (const auto& [writer, step] : std::views::enumerate(before)) {
    const std::string list = fmt::format("/v1/merchants/m{}/orders", writer);
    const int restored = std::stoi(server.api().Get(list + "/0").At("amount"));
    EXPECT_GE(restored, step);
    EXPECT_EQ(server.api().Get(fmt::format("{}?amount_max={}", list, restored)).At("total"),
              std::to_string(restored + 1));
  }

  TestCluster other;
  const Address other_proxy = start(other, 2);
  RunCommand(other_proxy, {"admin", "restore", folder / "backups"}, 0);
  Api other_api(other_proxy);
  EXPECT_EQ(Exported(other_api), Exported(server.api()));
  other.ExpectEqualDigests();
}

}  // namespace
}  // namespace ordex
