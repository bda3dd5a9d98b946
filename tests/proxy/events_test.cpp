#include <algorithm>
#include <map>
#include <thread>

#include "base/text.h"
#include "tests/support/process.h"
#include "tests/support/random.h"
#include "tests/support/test_server.h"

namespace ordex {
namespace {

using testing::HasSubstr;

std::string Event(std::string_view source, int64_t version, std::string_view set,
                  std::string_view id = "1", std::string_view merchant = "a") {
  return fmt::format(R"({{"merchant_id":"{}","order_id":"{}","source":"{}","version":{},{}}})"
                     "\n",
                     merchant, id, source, version,
                     set.empty() ? R"("delete":true)" : fmt::format(R"("set":{})", set));
}

class EventsTest : public ServerTest {
 protected:
  void Send(const std::string& lines, bool is_async = false) {
    const Answer answer =
        api().Call("POST", "/v1/events", lines,
                   is_async ? Api::Headers{{"Prefer", "respond-async"}} : Api::Headers());
    EXPECT_EQ(answer.status(), is_async ? 202 : 200) << answer.body();
    EXPECT_EQ(answer["rejected"].size, 0) << answer.body();
  }
  Answer Read() { return api().Get("/v1/merchants/a/orders/1"); }
};

TEST_F(EventsTest, EachFieldKeepsTheValueWithTheHighestVersion) {
  Send(Event("oms", 3, R"({"status":"shipped"})"));
  EXPECT_EQ(api().Get("/v1/orders").At("total"), "0");
  Send(Event("oms", 2, R"({"status":"paid","created_at":"2026-01-01"})"));
  Send(Event("invoice", 7, R"({"invoice_status":"issued"})"));
  Send(Event("logistics", 2, R"({"tracking_no":"T1"})"));
  Send(Event("invoice", 6, R"({"invoice_status":"requested"})"));
  EXPECT_EQ(api().Get("/v1/orders?status=shipped&invoice_status=issued&tracking_no=T1").At("total"),
            "1");
}

TEST_F(EventsTest, AReplayDoesNotUndoAFix) {
  const std::string event = Event("oms", 1, R"({"created_at":"2026-01-01","amount":1})");
  Send(event);
  api().Call("PATCH", "/v1/merchants/a/orders/1", R"({"amount":2})");
  Send(event);
  EXPECT_EQ(Read().At("amount"), "2");
  api().Import(Order("a", "1"));
  Send(event);
  EXPECT_EQ(Read().At("amount"), "");
  EXPECT_EQ(Read().Header("ETag"), "\"3\"");
}

TEST_F(EventsTest, ADeleteIsFinalThroughAMergeAndARestartUntilAPut) {
  Send(Event("oms", 1, R"({"created_at":"2026-01-01"})") + Event("oms", 5, ""));
  api().Post("/_flush");
  api().Import(Order("a", "2"));
  api().Post("/v1/admin/erase", R"({"buyer":"nobody"})");  // Flushes, and rewrites the files.
  server_.Restart();
  Send(Event("oms", 2, R"({"status":"paid"})") + Event("oms", 9, R"({"amount":9})"));
  EXPECT_EQ(Read().status(), 404);

  api().Import(Order("a", "1"));
  Send(Event("oms", 5, "") + Event("oms", 9, R"({"amount":9})"));
  EXPECT_EQ(Read().body() + '\n', Order("a", "1"));
  Send(Event("oms", 10, ""));
  EXPECT_EQ(Read().status(), 404);
}

TEST_F(EventsTest, ABadLineIsRejectedByItselfWhetherOrNotItWouldWait) {
  for (const char* preference : {"", "respond-async"}) {
    const Answer answer =
        api().Call("POST", "/v1/events",
                   Event("s", 1, R"({"amount":"much"})") + Event("s", 2, R"({"status":"paid"})") +
                       "\n{\n" + Event("s", -1, "{}") + Event("s", 3, R"({"order_id":"2"})") +
                       Event("", 3, "{}") + Event("s", 4, R"({"created_at":1700000000})"),
                   {{"Prefer", preference}});
    EXPECT_EQ(answer.At("accepted"), "1");
    EXPECT_EQ(answer.At("rejected.line"), "1,4,5,6,7,8");
    EXPECT_EQ(answer.At("rejected.field"), "amount,version,order_id,source,created_at");
  }
  EXPECT_EQ(Read().body(), R"({"merchant_id":"a","order_id":"1","status":"paid"})");
}

TEST_F(EventsTest, FourWritersPatchingDifferentFieldsOfOneOrderAllSucceed) {
  api().Import(Order("a", "1"));
  std::vector<std::jthread> writers;
  for (const char* field : {"amount", "rating", "carrier", "channel"}) {
    writers.emplace_back([this, field] {
      Api client(server_.address());
      for (int i = 1; i <= 100; ++i)
        EXPECT_EQ(
            client
                .Call("PATCH", "/v1/merchants/a/orders/1", fmt::format(R"({{"{}":{}}})", field, i))
                .At(field),
            std::to_string(i));
    });
  }
  writers.clear();
  EXPECT_THAT(Read().body(), testing::ContainsRegex("(\":100.*){4}"));
  EXPECT_EQ(Read().Header("ETag"), "\"401\"");
  EXPECT_EQ(api().Get("/v1/admin/buffer").At("messages_in"), "400");
}

TEST_F(EventsTest, UpdatesToOneOrderInABulkBecomeOneWriteAndKeepTheirOwnResults) {
  api().Import(Order("a", "1") + Order("a", "2"));
  std::string bulk;
  for (const char* doc :
       {R"({"amount":1})", R"({"amount":2})", R"({"amount":2})", R"({"amount":"x"})"}) {
    for (const char* id : {"1", "2"})
      bulk += fmt::format("{{\"update\":{{\"_id\":\"{}\"}}}}\n{{\"doc\":{}}}\n", id, doc);
  }
  const Answer answer = api().Post("/orders/_bulk", bulk);
  EXPECT_EQ(answer.At("items.update.result"), "updated,updated,updated,updated,noop,noop");
  EXPECT_EQ(answer.At("items.update._version"), "2,2,3,3,3,3");
  EXPECT_EQ(api().Get("/v1/admin/buffer").At("writes_out"), "2");
  server_.Restart();
  EXPECT_EQ(api().Get("/v1/orders?amount_min=2").At("total"), "2");
}

TEST_F(EventsTest, EventsThatWaitSurviveARestartAndAFullBufferPushesBack) {
  api().Call("PATCH", "/v1/admin/buffer", R"({"window":"30m","max_mb":1})");
  for (int version = 1; version <= 20; ++version)
    Send(Event("s", version, fmt::format(R"({{"amount":{}}})", version)), true);
  EXPECT_EQ(Read().status(), 404);
  EXPECT_EQ(api().Get("/v1/admin/buffer").At("waiting_events"), "20");
  server_.Restart();
  ASSERT_TRUE(Eventually([&] { return Read().At("amount") == "20"; }));
  EXPECT_EQ(api().Get("/v1/admin/buffer").At("writes_out"), "1");

  std::string flood;
  while (flood.size() < 3'000'000)
    flood += Event("s", 1, R"({"amount":1})", std::to_string(flood.size()));
  EXPECT_TRUE(Eventually([&] {
    return api()
               .Call("POST", "/v1/events", flood, {{"Prefer", "respond-async"}})
               .Header("Retry-After") == "1";
  }));
  EXPECT_THAT(api().Call("PATCH", "/v1/admin/buffer", R"({"window":"31m"})"),
              IsRefused(400, "30m"));
}

// The slow twin: a leaf shows unless a leaf at, above or below its path has a higher stamp.
struct Leaf {
  std::string path;
  std::pair<int64_t, std::string> stamp;
  std::string value;
};

std::map<std::string, std::string> Survivors(const std::vector<Leaf>& leaves) {
  std::map<std::string, std::string> shown;
  for (const Leaf& leaf : leaves) {
    const auto beats = [&leaf](const Leaf& other) {
      return other.stamp > leaf.stamp && ((other.path + '.').starts_with(leaf.path + '.') ||
                                          leaf.path.starts_with(other.path + '.'));
    };
    if (leaf.value != "null" && std::ranges::none_of(leaves, beats)) shown[leaf.path] = leaf.value;
  }
  return shown;
}

void Flatten(const Json& json, const std::string& prefix,
             std::map<std::string, std::string>& leaves) {
  for (const Json& member : json) {
    const std::string path = prefix + std::string(member.key);
    if (member.is_object() && member.size > 0) {
      Flatten(member, path + '.', leaves);
    } else if (path != "merchant_id" && path != "order_id") {
      leaves[path] = member.raw;
    }
  }
}

TEST_F(EventsTest,
       AnyShuffleAndRepetitionEndsInTheSameOrdersWithOrWithoutTheWindowAcrossRestartsAndMoves) {
  constexpr int kOrders = 40;
  Random random(5);
  // Its unknown fields are not mapped, so they may be objects and then numbers.
  const std::string key =
      api().CreateKey(R"({"all_merchants":true,"scopes":["write","personal"]})");
  api().Post("/v1/admin/clusters", R"({"name":"big","tier":"dedicated","shards":2})");
  api().Call("PATCH", "/v1/admin/buffer", R"({"window":"30m"})");
  std::vector<std::vector<Leaf>> leaves(kOrders);
  std::vector<std::tuple<int, std::string, int64_t, std::string>> events;
  for (int order = 0; order < kOrders; ++order) {
    for (int64_t i = 0; i < 14; ++i) {
      Leaf leaf{random.Pick({"x", "x.a", "x.a.b", "x.a.c", "x.b", "x-y", "y", "y.a"}),
                {i / 2, i % 2 == 0 ? "p" : "q"},
                random.Pick<std::string>({"null", "[1,{}]", std::to_string(i), std::to_string(i)})};
      if (i == 3) leaf = {"created_at", leaf.stamp, R"("2026-01-01")"};
      std::string set = leaf.value;
      const std::vector<std::string_view> names =
          random.OneIn(4) ? std::vector<std::string_view>{leaf.path} : Split(leaf.path, '.');
      for (auto name = names.rbegin(); name != names.rend(); ++name)
        set = fmt::format(R"({{"{}":{}}})", *name, set);
      events.emplace_back(order, leaf.stamp.second, leaf.stamp.first, set);
      leaves[order].push_back(leaf);
    }
    if (order % 10 == 0) events.emplace_back(order, "p", random.Below(9), "");
  }

  for (const std::string merchant : {"one-by-one", "together", "waiting", "moved"}) {
    auto stream = events;
    for (size_t i = 0; i < events.size() / 2; ++i) stream.push_back(random.Pick(events));
    std::ranges::shuffle(stream, std::mt19937_64(random.Bits()));
    auto client = std::make_unique<Api>(server_.address(), key);
    std::string lines;
    for (size_t i = 0; i < stream.size(); ++i) {
      const auto& [order, source, version, set] = stream[i];
      lines += Event(source, version, set, std::to_string(order), merchant);
      if (merchant != "one-by-one" && i % 100 != 0 && i + 1 < stream.size()) continue;
      const Answer answer =
          client->Call("POST", "/v1/events", std::exchange(lines, {}),
                       {{"Prefer", merchant == "waiting" ? "respond-async" : ""}});
      ASSERT_EQ(answer.At("rejected"), "") << answer.body();
      if (merchant == "moved" && i == 200)
        api().Migrate("/v1/admin/merchants/moved/move", R"({"to":"big"})");
      if (merchant == "moved" && i == 500)
        api().Migrate("/v1/admin/archive", R"({"before":"2026-02-01"})");
      if (merchant == "moved" && i == 600)
        api().Migrate("/v1/admin/indexes/orders/reindex", R"({"mapping":{}})");
      if (i != 400) continue;
      server_.Restart();
      client = std::make_unique<Api>(server_.address(), key);
    }
    api().Post("/v1/admin/buffer/flush");
    for (int order = 0; order < kOrders; ++order) {
      const Answer answer = api().Post(
          "/v1/batch/get",
          fmt::format(R"({{"orders":[{{"merchant_id":"{}","order_id":{}}}]}})", merchant, order));
      std::map<std::string, std::string> shown;
      Flatten((*answer["results"].begin())["order"], "", shown);
      EXPECT_EQ(shown, order % 10 == 0 ? decltype(shown)() : Survivors(leaves[order]))
          << merchant << " " << order;
    }
  }
}

TEST_F(EventsTest, AKeyWithoutTheScopeSetsPersonalFieldsButNeverRemovesThem) {
  Api clerk(server_.address(), api().CreateKey(R"({"merchants":["a"],"scopes":["write"]})"));
  clerk.Post("/v1/events", Event("s", 2, R"({"receiver":{"name":null,"city":"X"}})") +
                               Event("s", 1, R"({"receiver":{"name":"N"}})"));
  EXPECT_THAT(clerk.Post("/v1/events", Event("s", 3, R"({"receiver":null})")).At("rejected.error"),
              HasSubstr("personal"));
  EXPECT_THAT(clerk.Post("/v1/events", Event("s", 3, R"({"receiver":[]})")).At("rejected.error"),
              HasSubstr("personal"));
  EXPECT_EQ(Read().At("receiver"), R"({"city":"X","name":"N"})");
}

TEST_F(EventsTest, AnOrderIsExportedBeforeItsCreationTimeArrivesAndNeverLosesThat) {
  Send(Event("s", 1, R"({"status":"paid"})"));
  EXPECT_EQ(api().Get("/v1/export?fields=status").body(), "{\"status\":\"paid\"}\n");
  Send(Event("s", 2, R"({"created_at":"2026-01-01"})"));
  for (const char* set : {R"({"created_at":null})", R"({"created_at":[]})"})
    EXPECT_EQ(api().Post("/v1/events", Event("s", 3, set)).At("rejected.field"), "created_at");
  EXPECT_EQ(api().Get("/v1/orders").At("total"), "1");
}

}  // namespace
}  // namespace ordex
