#include "base/hash.h"
#include "base/timestamp.h"
#include "tests/support/move_test.h"
#include "tests/support/process.h"

namespace ordex {
namespace {

using testing::HasSubstr;
using State = Migration::State;
using ArchiveTest = MoveTest;

TEST_F(ArchiveTest, ListsCountsAndAggregationsSpanBothTiersAndSkipColdWhenTheyCan) {
  Patch("2", R"({"status":"open"})");
  EXPECT_EQ(Run(ArchiveBefore(5, {"done"})).moved_orders, 3);
  EXPECT_EQ(OrdersByCluster(), "3,6");
  EXPECT_EQ(Listed(), "1,2,3,4,5,6,7,8,9");
  EXPECT_EQ(api().Get("/v1/merchants/a/orders?counts=status").At("counts.status.done"), "8");
  const auto search_from = [this](const char* day) {
    return api().Post(
        "/orders/_search?routing=a",
        fmt::format(
            R"({{"query":{{"range":{{"created_at":{{"gte":"{}"}}}}}},"aggs":{{"all":{{"sum":{{"field":"amount"}}}}}}}})",
            day));
  };
  EXPECT_EQ(search_from("2026-01-04").At("_shards.total"), "2");
  EXPECT_THAT(search_from("2026-01-04").At("aggregations.all.value"), testing::StartsWith("600"));
  EXPECT_EQ(search_from("2026-01-05").At("_shards.total"), "1");
}

TEST_F(ArchiveTest, AnOrderDeletedAfterTheSnapshotIsAbsentAndStaysSoWhenAnOldWriteIsRetried) {
  const std::string old_write = "/orders/_doc/1?routing=a&version=5&version_type=external";
  ASSERT_EQ(api().Put(old_write, Order("a", "1")).status(), 200);
  driver_->Start(ArchiveBefore(5));
  driver_->RunUntil(Phase::kReplaying);
  api().Call("DELETE", "/v1/merchants/a/orders/1");
  driver_->Finish();
  EXPECT_EQ(api().Put(old_write, Order("a", "1")).status(), 409);
  EXPECT_EQ(Listed(), "2,3,4,5,6,7,8,9");
  EXPECT_EQ(OrdersByCluster(), "3,5");
}

TEST_F(ArchiveTest, AnOrderUpdatedDuringTheCopyHasItsNewestStateAndOneThatStopsMatchingStaysHot) {
  driver_->Start(ArchiveBefore(5, {"done"}));
  driver_->RunUntil(Phase::kReplaying);
  Patch("1", R"({"amount":7})");
  Patch("2", R"({"status":"disputed"})");
  driver_->Crash();
  driver_->Finish();
  EXPECT_EQ(OrdersByCluster(), "3,6");
  EXPECT_EQ(Listed("amount_max=7"), "1");
  EXPECT_EQ(Listed("status=disputed"), "2");
  EXPECT_EQ(Listed("status=done"), "1,3,4,5,6,7,8,9");
}

TEST_F(ArchiveTest, ARefundOnAnArchivedOrderLeavesOneCompleteOrder) {
  driver_->Start(ArchiveBefore(5));
  driver_->RunUntil(Phase::kReleasing);
  EXPECT_EQ(Patch("1", R"({"status":"refunded"})").At("amount"),
            "100");  // Before its marker is written.
  driver_->Finish();
  EXPECT_EQ(api()
                .Post("/orders/_update/2", R"({"doc":{"status":"refunded"},"doc_as_upsert":true})")
                .At("result"),
            "updated");
  EXPECT_EQ(Listed("status=refunded&amount_min=100"), "1,2");
  EXPECT_EQ(api().Get("/orders/_doc/2").At("_version"), "2");
  EXPECT_EQ(OrdersByCluster(), "4,5");

  EXPECT_THAT(Patch("1", R"({"created_at":"2026-01-05"})"), IsRefused(400, "archived"));
  api().Call("DELETE", "/v1/merchants/a/orders/1");
  EXPECT_EQ(api().Get("/v1/merchants/a/orders/1").status(), 404);
  EXPECT_EQ(Listed("status=refunded"), "2");
}

TEST_F(ArchiveTest, AnOrderThatChangesBetweenTheComparisonAndTheDeletionOfItsSourceIsNotLost) {
  driver_->Start(ArchiveBefore(5));
  driver_->RunUntil(Phase::kFenced);
  std::jthread held([this] {
    EXPECT_EQ(Api(server_.address())
                  .Call("PATCH", "/v1/merchants/a/orders/1", R"({"amount":1})")
                  .status(),
              200);
  });
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  driver_->RunUntil(Phase::kReleasing);
  held.join();
  Patch("2", R"({"amount":2})");
  driver_->Finish();
  EXPECT_EQ(Listed("amount_max=2"), "1,2");
  EXPECT_EQ(OrdersByCluster(), "4,5");
}

TEST_F(ArchiveTest, AnOldOrderThatArrivesLateIsFoundAtOnceAndArchivedNextTime) {
  driver_->Start(ArchiveBefore(5));
  driver_->RunUntil(Phase::kReleasing);
  api().Import(Order("a", "late", 2));
  EXPECT_EQ(Listed("created_to=2026-01-03"), "1,2,late");
  driver_->Finish();
  EXPECT_EQ(OrdersByCluster(), "4,6");
  EXPECT_EQ(Run(ArchiveBefore(5)).moved_orders, 1);
  EXPECT_EQ(OrdersByCluster(), "5,5");
  EXPECT_EQ(Listed("created_to=2026-01-03"), "1,2,late");
}

TEST_F(ArchiveTest, ACursorOpenedBeforeAMoveReturnsEachOrderOnceAfterIt) {
  const std::string cursor =
      api().Get("/v1/merchants/a/orders?sort=created_at&limit=3").At("next_cursor");
  Run(ArchiveBefore(7));
  EXPECT_EQ(Listed("cursor=" + cursor), "4,5,6,7,8,9");
}

TEST_F(ArchiveTest, ARestartInAnyPhaseShowsEachOrderOnceAndTheMoveGoesOn) {
  driver_->Start(ArchiveBefore(5));
  for (const Phase phase :
       {Phase::kCopying, Phase::kReplaying, Phase::kFenced, Phase::kReleasing}) {
    ASSERT_TRUE(driver_->RunUntil(phase));
    Restart();
    driver_->Step();
    EXPECT_EQ(Listed(), "1,2,3,4,5,6,7,8,9") << NameOf(phase);
  }
  EXPECT_EQ(driver_->Finish().state, State::kDone);
  Restart();
  EXPECT_EQ(OrdersByCluster(), "4,5");
}

// Changes a digit in what a move reads, as bad memory might.
class Garbler final : public ShardClient {
 public:
  explicit Garbler(ShardClient& real) : real_(real) {}

  Future<absl::StatusOr<MovePage>> ReadMove(ShardTarget target, MoveRead request) override {
    absl::StatusOr<MovePage> page = real_.ReadMove(target, request).Get();
    if (page.ok() && !page->parcels.empty()) {
      MovePage::Parcel& parcel = page->parcels[0];
      parcel.bytes[parcel.bytes.find(":100") + 1] = '9';
      parcel.hash = StableHash(parcel.bytes);
    }
    return Future<absl::StatusOr<MovePage>>::Ready(std::move(page));
  }
  Future<absl::StatusOr<std::vector<WriteResult>>> Write(ShardTarget target,
                                                         const WriteRequest& request) override {
    return real_.Write(target, request);
  }
  Future<absl::StatusOr<std::vector<StoredOrder>>> Get(ShardTarget target,
                                                       const GetRequest& request) override {
    return real_.Get(target, request);
  }
  Future<absl::StatusOr<ShardHits>> Search(ShardTarget target, const SearchRequest& request,
                                           Span page) override {
    return real_.Search(target, request, page);
  }
  Future<absl::StatusOr<ShardFacts>> Describe(ShardTarget target,
                                              const DescribeRequest& request) override {
    return real_.Describe(target, request);
  }
  Future<absl::StatusOr<ChangesPage>> ReadChanges(ShardTarget target,
                                                  const ChangesRequest& request) override {
    return real_.ReadChanges(target, request);
  }
  Future<absl::StatusOr<std::vector<Pin>>> HandlePin(ShardTarget target,
                                                     const PinRequest& request) override {
    return real_.HandlePin(target, request);
  }
  Future<absl::Status> Flush(ShardTarget target) override { return real_.Flush(target); }
  Future<absl::StatusOr<SegmentPage>> ReadSegments(ShardTarget target,
                                                   SegmentRead request) override {
    return real_.ReadSegments(target, request);
  }
  Future<absl::StatusOr<MoveSurvey>> SurveyMove(ShardTarget target, const Move& move) override {
    return real_.SurveyMove(target, move);
  }

 private:
  ShardClient& real_;
};

TEST_F(ArchiveTest, ADigestMismatchStopsTheJobWithTheSourceIntact) {
  Garbler garbler(server_.shards());
  MoveDriver garbled(server_.maps(), garbler);
  garbled.Start(ArchiveBefore(5));
  const Migration migration = garbled.Finish();
  EXPECT_EQ(migration.state, State::kFailed);
  EXPECT_THAT(migration.problem, HasSubstr("digest"));
  EXPECT_EQ(OrdersByCluster(), "0,9");
  EXPECT_EQ(Listed("amount_max=100"), "1,2,3,4,5,6,7,8,9");
  EXPECT_EQ(Run(ArchiveBefore(5)).moved_orders, 4);
}

class FullDiskTest : public MoveTest {
 protected:
  FullDiskTest() : MoveTest({.reserved_disk_bytes = UINT64_MAX}) {}
};

TEST_F(FullDiskTest, AFullTargetDiskStopsTheJobWithTheSourceIntact) {
  const Migration migration = Run(ArchiveBefore(5));
  EXPECT_EQ(migration.state, State::kFailed);
  EXPECT_THAT(migration.problem, HasSubstr("the disk of shard 5 is full"));
  EXPECT_EQ(OrdersByCluster(), "0,9");
}

TEST_F(ArchiveTest, ItCanBePausedResumedAndAbortedUntilItsLastSwitch) {
  driver_->Start(ArchiveBefore(5));
  driver_->RunUntil(Phase::kFenced);
  EXPECT_EQ(api().Post("/v1/admin/migrations/1/pause").At("phase"), "replaying");
  driver_->Step();
  EXPECT_EQ(Patch("1", R"({"amount":1})").status(), 200);
  EXPECT_EQ(api().Post("/v1/admin/archive", R"({"before":"2026-01-03"})").At("problem"),
            "it waits for migration 1");
  EXPECT_EQ(api().Post("/v1/admin/migrations/1/resume").At("state"), "running");
  EXPECT_EQ(api().Post("/v1/admin/migrations/1/abort").At("phase"), "undoing");
  driver_->RunUntil(Phase::kReleasing);
  EXPECT_THAT(api().Post("/v1/admin/migrations/2/abort"), IsRefused(409, "switched"));
  driver_->Finish();
  EXPECT_EQ(api().Get("/v1/admin/migrations").At("migrations.state"), "aborted,done");
  EXPECT_EQ(OrdersByCluster(), "2,7");
  EXPECT_EQ(Listed(), "1,2,3,4,5,6,7,8,9");
}

TEST_F(ArchiveTest, ADryRunCountsAndABadRequestNamesItsFault) {
  const Answer dry =
      api().Post("/v1/admin/archive", R"({"before":"2026-01-05T13:00:00+02:00","dry_run":true})");
  EXPECT_EQ(dry.At("orders"), "4");
  EXPECT_NE(dry.At("bytes"), "0");
  for (const auto& [body, words] : std::map<std::string, std::string>{
           {"{}", "either before or older_than"},
           {R"({"before":"1700000000"})", "not a date"},
           {R"({"older_than":"6m"})", "180d"},
           {R"({"older_than":""})", "180d"},
           {R"({"older_than":"1d","status":[]})", "status"},
           {R"({"older_than":"1d","daily":"25:00"})", "03:30"},
           {R"({"before":"2026-01-01","daily":"03:00"})", "older_than"}}) {
    EXPECT_THAT(api().Post("/v1/admin/archive", body), IsRefused(400, words));
  }
  EXPECT_EQ(api().Get("/v1/admin/migrations")["migrations"].size, 0);
}

TEST_F(ServerTest, ADailyArchiveRunsByItselfOnceWhenItIsDueAndLeavesARecord) {
  api().Import(Order("a", "old"));
  const Answer schedule = api().Post(
      "/v1/admin/archive", R"({"older_than":"30d","daily":"03:30","tz":"Asia/Shanghai"})");
  EXPECT_THAT(schedule.At("next_at"), HasSubstr("T19:30:00"));
  ASSERT_TRUE(server_.maps()
                  .Update([](ClusterMap& map) {
                    map.schedules["orders"].next_at -=
                        3 * int64_t{86'400'000};  // As after three days of being down.
                    return absl::OkStatus();
                  })
                  .ok());
  ASSERT_TRUE(Eventually(
      [&] { return api().Get("/v1/admin/migrations").At("migrations.state") == "done"; }));
  const Answer list = api().Get("/v1/admin/migrations");
  EXPECT_EQ(list.At("migrations.scheduled") + list.At("migrations.moved_orders"), "true1");
  EXPECT_GT(ParseTimestamp(list.At("schedules.next_at")).value_or(Timestamp()).millis, NowMillis());
  EXPECT_EQ(api().Post("/v1/admin/archive", R"({"daily":"off"})").status(), 200);
  EXPECT_EQ(api().Get("/v1/admin/migrations")["schedules"].size, 0);
}

}  // namespace
}  // namespace ordex
